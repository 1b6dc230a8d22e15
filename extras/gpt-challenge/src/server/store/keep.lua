-- Keeps a record on a shelf, after consuming a challenge if one is named. Returns 1, or 0 if
-- that challenge is gone. A shelf is a key for each record, an index of "cost:id" by expiry, and
-- a count of bytes.
local shelf, consumed_shelf = KEYS[1], KEYS[2]
local id, bytes, lifetime, cost, capacity = ARGV[1], ARGV[2], ARGV[3], ARGV[4], tonumber(ARGV[5])
local consumed_id, overhead = ARGV[6], ARGV[7]

local function forget(from, entry)
  local size, name = string.match(entry, '^(%d+):(.*)$')
  redis.call('DEL', from .. ':' .. name)
  if redis.call('ZREM', from .. '.index', entry) == 1 then
    redis.call('DECRBY', from .. '.used', size)
  end
end

if consumed_shelf then
  local length = redis.call('STRLEN', consumed_shelf .. ':' .. consumed_id)
  if redis.call('EXISTS', consumed_shelf .. ':' .. consumed_id) == 0 then
    return 0
  end
  forget(consumed_shelf, string.format('%d:%s', length + overhead, consumed_id))
end

local index, used = shelf .. '.index', shelf .. '.used'
local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]

-- A few at a time, so that no call holds the server up.
for _, entry in ipairs(redis.call('ZRANGEBYSCORE', index, '-inf', now, 'LIMIT', 0, 32)) do
  forget(shelf, entry)
end
while (tonumber(redis.call('GET', used)) or 0) + cost > capacity do
  local oldest = redis.call('ZRANGE', index, 0, 0)[1]
  if oldest then
    forget(shelf, oldest)
  else
    -- The server has evicted the index and left the count.
    redis.call('DEL', used)
  end
end

redis.call('SET', shelf .. ':' .. id, bytes, 'PX', lifetime)
if redis.call('ZADD', index, now + lifetime * 1000, cost .. ':' .. id) == 1 then
  redis.call('INCRBY', used, cost)
end
for _, key in ipairs({ index, used }) do
  if redis.call('PTTL', key) < tonumber(lifetime) then
    redis.call('PEXPIRE', key, lifetime)
  end
end
return 1
