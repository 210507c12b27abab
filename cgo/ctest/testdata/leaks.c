/* What a long-lived C program keeps of the connections and threads that have come and gone. */
#include "calls.h"

#include <dirent.h>
#include <malloc.h>

enum { VISITS = 20, MOST_BATCHES = 100 };

static int descriptors(void) {
  DIR *folder = opendir("/proc/self/fd");
  CHECK(folder);
  int count = 0;
  while (readdir(folder)) count++;
  closedir(folder);
  return count;
}

static int shared_mappings(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  CHECK(maps);
  int count = 0;
  for (char line[512]; fgets(line, sizeof line, maps);) count += strstr(line, " rw-s ") != NULL;
  fclose(maps);
  return count;
}

static MQLONG binding;

/* A channel's user may not open the queue for MQSET, as open_queue does. */
static struct queue open_as_application(void) {
  MQOD od = queue_named(QUEUE);
  struct queue q = {connect_with(binding), 0};
  OK(MQOPEN, q.hconn, &od, MQOO_INPUT_AS_Q_DEF | MQOO_OUTPUT, &q.hobj);
  return q;
}

static void *disconnect(void *unused) {
  struct queue q = open_as_application();
  round_trip(q);
  OK(MQDISC, &q.hconn);
  return unused;
}

static void *end_while_connected(void *unused) {
  put(open_as_application(), MQPMO_SYNCPOINT, "never committed");
  return unused;
}

static void visit(void) {
  for (int i = 0; i < VISITS; i++) join(start_thread(i % 2 ? disconnect : end_while_connected, NULL));
  AWAIT(shared_mappings() == 0);
}

/* Go's runtime takes a little for each thread that it starts, so some batches grow. With a leak, all do. */
static void local_visits_leave_nothing(void) {
  for (int batch = 0; batch < MOST_BATCHES; batch++) {
    int open = descriptors();
    size_t allocated = mallinfo2().uordblks;
    visit();
    if (descriptors() <= open && mallinfo2().uordblks <= allocated) return;
  }
  FAIL("each of %d batches left descriptors or memory behind", MOST_BATCHES);
}

static void client_visits_leave_nothing(void) {
  binding = MQCNO_CLIENT_BINDING;
  local_visits_leave_nothing();
}

CASES(CASE(local_visits_leave_nothing, BOTH), CASE(client_visits_leave_nothing, LISTENING))
