/* Text files embedded in the binary, so that an installed copy needs no checkout. */
#ifndef LE_RESOURCE_H
#define LE_RESOURCE_H

typedef struct {
    const char *path; /* as in the checkout: "configs/demo.ini" */
    const char *text;
} le_resource;

/* Sorted by path; the last entry's path is NULL. */
extern const le_resource le_resources[];

/* The file's text, or NULL if there is none at that path. */
const char *le_resource_text(const char *path);

#endif
