/* The library that programs link. It needs only libc, and loads the core at the first call,
 * so a program may fork freely until then. It keeps no state that dlclose could lose. */
#define _GNU_SOURCE
#include "loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define QUOTE(name) #name
#define NAME_OF(macro) QUOTE(macro)

static const char core_name[] = "libemcue_core.so";
static char core_path[PATH_MAX + sizeof core_name];

static pthread_once_t locate_once = PTHREAD_ONCE_INIT, load_once = PTHREAD_ONCE_INIT;
static void *core;
static const struct emcue_guest *guest;

static void locate_core(void) {
  Dl_info self;
  if (dladdr(core_path, &self) && realpath(self.dli_fname, core_path))
    strcpy(strrchr(core_path, '/') + 1, core_name);
  else
    core_path[0] = '\0';
}

/* A relative path to this library is only good until the host changes directory. */
__attribute__((constructor)) static void locate_core_early(void) {
  int host_errno = errno;
  pthread_once(&locate_once, locate_core);
  errno = host_errno;
}

static void *find_in_core(const char *symbol) {
  void *found = dlsym(core, symbol);
  if (!found) dlerror(); /* or the host's next dlerror would report it */
  return found;
}

static void load_core(void) {
  pthread_once(&locate_once, locate_core); /* the host's constructors may run before ours */
  if (!core_path[0]) return;
  core = dlopen(core_path, RTLD_NOW | RTLD_LOCAL);
  if (core)
    guest = find_in_core(NAME_OF(EMCUE_GUEST));
  else
    dlerror();
}

void *begin_visit(struct visit *visit, struct entry *entry, MQHCONN hconn) {
  emcue_call *call = &visit->call;
  visit->host_errno = errno;
  /* Neither a signal handler nor a cancellation's unwinding can run on a goroutine's stack. */
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &visit->host_cancel_state);
  block_asynchronous_signals(&call->host_mask);

  pthread_once(&load_once, load_core);
  call->client_only = EMCUE_CLIENT_ONLY;
  call->comp_code = MQCC_FAILED;
  call->reason = guest ? guest->enter(call) : MQRC_ADAPTER_CONN_LOAD_ERROR;
  visit->entered = call->reason == MQRC_NONE ? guest : NULL;
  if (!visit->entered) return NULL;

  void *function = entry->served_by;
  if (!function) entry->served_by = function = find_in_core(entry->symbol);
  if (!function) guest->refuse(call, hconn, entry->name);
  return function;
}

void end_visit(struct visit *visit, PMQLONG comp_code, PMQLONG reason) {
  if (visit->entered) visit->entered->leave(&visit->call);
  if (comp_code) *comp_code = visit->call.comp_code;
  if (reason) *reason = visit->call.reason;
  pthread_sigmask(SIG_SETMASK, &visit->call.host_mask, NULL);
  pthread_setcancelstate(visit->host_cancel_state, NULL);
  errno = visit->host_errno;
}
