/* Entries have the form of those in internal/client/channel/log.go. */
#define _GNU_SOURCE
#include "log.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

MQLONG refuse_to_start(MQLONG reason, const char *format, ...) {
  const char *target = getenv("EMCUE_LOG");
  if (!target || !*target) return reason;

  char when[32], why[1024], entry[sizeof why + 128];
  strftime(when, sizeof when, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(why, sizeof why, format, arguments);
  va_end(arguments);
  int length = snprintf(entry, sizeof entry, "%s emcue[%d]: starting the library failed with %d\n  %s\n", when, getpid(), reason, why);

  /* A file that cannot be opened, perhaps for want of a descriptor, gives way to stderr. */
  int file = strcasecmp(target, "stderr") == 0 ? -1 : open(target, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0600);
  (void)!write(file < 0 ? STDERR_FILENO : file, entry, length); /* there is nowhere else to say it */
  if (file >= 0) close(file);
  return reason;
}
