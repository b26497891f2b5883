-- Add rewritten events to a stream's copy, which takes its place if the stream has not grown.
local stream, copy = KEYS[1], KEYS[2]
local expected_hash, version = ARGV[1], tonumber(ARGV[2]) -- the version is the copy's so far
local sealed = ARGV[3] -- the opening's sealed part, or ''
local events = 4 -- from here on, one an event: its 32 bytes of hash, then its body

if redis.call('XLEN', copy) ~= version then
  return
end
for at = events, #ARGV do
  version = version + 1
  local id = string.format('%d-0', version)
  local hash, body = string.sub(ARGV[at], 1, 32), string.sub(ARGV[at], 33)
  if version == 1 and sealed ~= '' then
    redis.call('XADD', copy, id, 'e', body, 'h', hash, 's', sealed)
  else
    redis.call('XADD', copy, id, 'e', body, 'h', hash)
  end
end

local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
if last and last[2][4] == expected_hash then
  redis.call('PERSIST', copy)
  redis.call('RENAME', copy, stream)
else
  redis.call('EXPIRE', copy, 600)
end
