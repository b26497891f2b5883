-- Take the names of empty lists out of the set that a search chooses from.
local terms, forgotten = KEYS[1], KEYS[2] -- from here on: a list for each name in ARGV

for at, name in ipairs(ARGV) do
  if redis.call('EXISTS', KEYS[at + 2]) == 0 then
    redis.call('SREM', terms, name)
    redis.call('INCR', forgotten)
  end
end
