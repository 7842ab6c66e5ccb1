#include "core/status.h"

#include <glib.h>

void le_error_set(le_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void le_error_prefix(le_error *error, const char *format, ...)
{
    const le_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    g_strlcat(error->message, cause.message, sizeof error->message);
}
