#!/bin/sh
# Prints C that embeds the given files as the table of core/resource.h.
echo '#include "core/resource.h"'
index=0
for file; do
    index=$((index + 1))
    printf '__asm__(".pushsection .rodata\\nle_file_%d: .incbin \\"%s\\"\\n.byte 0\\n.popsection");\n' \
        "$index" "$file"
    printf 'extern const char le_file_%d[] __attribute__((visibility("hidden")));\n' "$index"
done
echo 'const le_resource le_resources[] = {'
index=0
for file; do
    index=$((index + 1))
    printf '{"%s", le_file_%d},\n' "$file" "$index"
done
echo '{0, 0}};'
