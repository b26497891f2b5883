-- Append one request's events to one stream, or nothing.
-- Redis never rolls a script back, so every check comes before the first write.
local stream, command_ids, feed, unfolded, holder = KEYS[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5]
local batch = KEYS[6] -- how many appends of this transaction are stored, if they are in order
local name, command_id, fingerprint = ARGV[1], ARGV[2], ARGV[3]
local expected_version, expected_hash = tonumber(ARGV[4]), ARGV[5]
local cursor = ARGV[6] -- a feed entry id, or '*' for the next one
local sealed = ARGV[7] -- the opening's sealed part, or ''
local lease = ARGV[8] -- for a queued command, the token under which its worker holds the queue
local place = ARGV[9] -- how many appends of its batch must be stored before it, or ''
local restored = ARGV[10] == '1' -- whether it comes from a backup
local events = 11 -- from here on, one an event: its 32 bytes of hash, then its body

if lease ~= '' and redis.call('GET', holder) ~= lease then
  return {'deposed'}
end

if place ~= '' and (redis.call('GET', batch) or '0') ~= place then
  return {'conflict'}
end

-- A reply can be lost after the write, so the script must recognise its own command id.
local known = redis.call('HGET', command_ids, command_id)
if known then
  return {'repeat', known}
end

-- Redis accepts 7-0 after 1-0, and a failover can reuse a version, so check number and hash.
local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
local version = last and tonumber(string.match(last[1], '%d+')) or 0
if version ~= expected_version or (last and last[2][4] ~= expected_hash) then
  return {'conflict'}
end

-- A restored append keeps its cursor unless the feed is already past it.
local final = version + #ARGV - events + 1
local pointer = {'s', name, 'f', version + 1, 'l', final, 'c', command_id}
if restored then
  pointer[9], pointer[10] = 'r', 1
end
if cursor == '*' or type(redis.pcall('XADD', feed, cursor, unpack(pointer))) ~= 'string' then
  redis.call('XADD', feed, '*', unpack(pointer))
end
for at = events, #ARGV do
  version = version + 1
  local id = string.format('%d-0', version)
  local hash, body = string.sub(ARGV[at], 1, 32), string.sub(ARGV[at], 33)
  if version == 1 and sealed ~= '' then
    redis.call('XADD', stream, id, 'e', body, 'h', hash, 's', sealed)
  else
    redis.call('XADD', stream, id, 'e', body, 'h', hash)
  end
end
local opened = expected_version == 0 and (' ' .. name) or ''
redis.call('HSET', command_ids, command_id, string.format('%s %d%s', fingerprint, version, opened))
if place ~= '' then
  redis.call('INCR', batch)
end

-- While anything is unfolded a fold job is on its way, so only the first mark needs a wake-up.
local was_idle = redis.call('SADD', unfolded, name) == 1 and redis.call('SCARD', unfolded) == 1
return {'stored', was_idle and 1 or 0}
