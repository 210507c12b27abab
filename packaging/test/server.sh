# shellcheck shell=bash
# Runs one queue manager at a time in the background, for the checks that need one on disk.

server=
server_log=

# start_server COMMAND... returns once the queue manager is ready, with what it has said in server_log.
start_server() {
  local line
  exec 4< <(exec "$@" 2>&1)
  server=$! server_log=
  while IFS= read -r -t 300 line <&4; do
    server_log+=$line$'\n'
    [[ $line != *' is ready in '* ]] || return 0
  done
  fail "the queue manager did not start: $server_log"
}

stop_server() {
  kill "$server"
  server_log+=$(cat <&4)
  server=
  contains "$server_log" 'has ended'
}

# Prints MQSERVER for the developer channel.
developer_channel() {
  [[ $server_log =~ listening\ on\ 127.0.0.1:([0-9]+) ]] || fail "the queue manager does not listen: $server_log"
  echo "DEV.APP.SVRCONN/TCP/127.0.0.1(${BASH_REMATCH[1]})"
}
