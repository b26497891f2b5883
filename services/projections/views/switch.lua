-- The steps of a replay that only the holder of the lease may take. Returns whether it could.
local served, building, paused, restatements = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local step, generation, milliseconds = ARGV[1], ARGV[2], ARGV[3]

if redis.call('GET', building) ~= generation then
  return 0
end
if step == 'renew' then
  redis.call('PEXPIRE', building, milliseconds)
elseif step == 'pause' then
  redis.call('SET', paused, generation, 'PX', milliseconds)
elseif step == 'release' then
  redis.call('DEL', building, paused)
elseif redis.call('GET', paused) == generation then
  redis.call('SET', served, generation)
  redis.call('DEL', building, paused)
  if step == 'restate' then
    redis.call('INCR', restatements)
  end
else
  return 0
end
return 1
