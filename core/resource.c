#include "core/resource.h"

#include <string.h>

const char *le_resource_text(const char *path)
{
    for (const le_resource *resource = le_resources; resource->path; resource++)
        if (strcmp(resource->path, path) == 0) return resource->text;
    return NULL;
}
