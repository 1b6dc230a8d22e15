-- For wrk. Sends GETs, or POSTs each line of the file `bodies` in turn, and counts the failures.

local requests, sent = {}, 0

function init(args)
  if args[1] == "GET" then
    requests[1] = wrk.format("GET", nil, { Host = wrk.headers.Host, Accept = "application/json" })
    return
  end
  wrk.headers["Content-Type"] = "application/json"
  for body in io.lines("bodies") do
    requests[#requests + 1] = wrk.format("POST", nil, nil, body)
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

-- wrk counts statuses from 400 up by itself. Looking at each response would slow it down, so the
-- server is set to refuse with 422.
function done(summary)
  local errors = summary.errors
  print("Failures: " .. errors.connect + errors.read + errors.write + errors.status + errors.timeout)
end
