#include "eval/experiment/observer.h"

void le_remark(const le_observer *observer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (observer->remark) observer->remark(observer->context, text);
}

void le_warn(const le_observer *observer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (observer->warning) observer->warning(observer->context, text);
}
