# The public library, static and shared. Both export the functions of core/linkeval.h alone.
SONAME := liblinkeval.so.0
OBJCOPY ?= objcopy

.PHONY: library
library: $(BUILD)/lib/liblinkeval.a $(BUILD)/lib/$(SONAME)

# One object, so that the internal names can be made local.
$(BUILD)/obj/public.o: $(LIBRARY_OBJECTS)
	@echo 'LD $@'
	@$(CC) -r -nostdlib -Wl,-d -o $@ $^
	@$(OBJCOPY) --wildcard --keep-global-symbol='le_experiment_*' $@

$(BUILD)/lib/liblinkeval.a: $(BUILD)/obj/public.o
	@mkdir -p $(@D)
	$(RM) $@ && $(AR) rcs $@ $<

$(BUILD)/lib/$(SONAME): $(BUILD)/obj/public.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) -o $@ $< $(LIBS)
	ln -sf $(SONAME) $(@D)/liblinkeval.so
