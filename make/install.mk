# Installing and packaging. Configs, datasets and templates are inside the program.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
DOCDIR ?= $(DATADIR)/doc/linkeval

MAN_PAGE = $(DESTDIR)$(DATADIR)/man/man1/linkeval.1
BASH_COMPLETION = $(DESTDIR)$(DATADIR)/bash-completion/completions/linkeval
ZSH_FOLDER ?= site-functions
ZSH_COMPLETION = $(DESTDIR)$(DATADIR)/zsh/$(ZSH_FOLDER)/_linkeval
PKG_CONFIG_FILE = $(DESTDIR)$(LIBDIR)/pkgconfig/linkeval.pc
DOCUMENTS = $(wildcard README.md CHANGELOG.md) \
    $(shell find docs examples configs $(wildcard results/reference) -type f ! -name '*.pyc')
RELEASE := linkeval-$(VERSION)

.PHONY: install uninstall dist deb
install: all
	install -D -t "$(DESTDIR)$(BINDIR)" $(PROGRAMS)
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" core/linkeval.h
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(BUILD)/lib/liblinkeval.a $(BUILD)/lib/$(SONAME)
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/liblinkeval.so"
	sed 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@VERSION@|$(VERSION)|; s|@LIBS@|$(LIBS)|' \
	    make/linkeval.pc.in | install -D -m 644 /dev/stdin "$(PKG_CONFIG_FILE)"
	$(BUILD)/linkeval manual man | install -D -m 644 /dev/stdin "$(MAN_PAGE)"
	$(BUILD)/linkeval manual bash | install -D -m 644 /dev/stdin "$(BASH_COMPLETION)"
	$(BUILD)/linkeval manual zsh | install -D -m 644 /dev/stdin "$(ZSH_COMPLETION)"
	@for file in $(DOCUMENTS); do \
	    mode=644; [ -x $$file ] && mode=755; \
	    install -D -m $$mode $$file "$(DESTDIR)$(DOCDIR)/$$file" || exit; \
	done

uninstall:
	$(RM) "$(DESTDIR)$(BINDIR)/linkeval" "$(DESTDIR)$(BINDIR)/linkeval-mpi" \
	    "$(DESTDIR)$(INCLUDEDIR)/linkeval.h" "$(DESTDIR)$(LIBDIR)/liblinkeval.a" \
	    "$(DESTDIR)$(LIBDIR)/liblinkeval.so" "$(DESTDIR)$(LIBDIR)/$(SONAME)" \
	    "$(PKG_CONFIG_FILE)" "$(MAN_PAGE)" "$(BASH_COMPLETION)" "$(ZSH_COMPLETION)"
	@for file in $(DOCUMENTS); do $(RM) "$(DESTDIR)$(DOCDIR)/$$file"; done
	[ ! -d "$(DESTDIR)$(DOCDIR)" ] || find "$(DESTDIR)$(DOCDIR)" -type d -empty -delete

# Of the last commit.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=$(RELEASE)/ -o $(BUILD)/$(RELEASE).tar.gz HEAD

deb: dist
	$(RM) -r $(BUILD)/$(RELEASE)
	tar -xf $(BUILD)/$(RELEASE).tar.gz -C $(BUILD)
	cd $(BUILD)/$(RELEASE) && env -u BUILD -u MAKEFLAGS -u MPI dpkg-buildpackage -b -us -uc
	@ls $(BUILD)/linkeval_$(VERSION)_*.deb
