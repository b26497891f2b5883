-- Take, keep or give up the commands queue. Returns whether `token` holds it afterwards.
-- `holder` changes only when the queue changes hands. `lease` lapses if its holder falls silent.
local holder, lease = KEYS[1], KEYS[2]
local step, token, milliseconds = ARGV[1], ARGV[2], ARGV[3]

if step == 'take' then
  if redis.call('EXISTS', lease) == 1 then
    return 0
  end
  redis.call('SET', holder, token)
elseif redis.call('GET', holder) ~= token then
  return 0
elseif step == 'release' then
  redis.call('DEL', holder, lease)
  return 0
end
redis.call('SET', lease, token, 'PX', milliseconds)
return 1
