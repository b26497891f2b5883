-- Commit one game's view, checkpoint and places in the lists together, or not at all.
local served, building, paused, unfolded = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local stream, checkpoint, view, revisions = KEYS[5], KEYS[6], KEYS[7], KEYS[8]
local terms, lengths, restatements = KEYS[9], KEYS[10], KEYS[11]
local lists = 12 -- from here on: the lists to leave, then the lists to join
local generation, name, channel, expected_hash = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local version, hash, seen, snapshot, shown = ARGV[5], ARGV[6], tonumber(ARGV[7]), ARGV[8], ARGV[9]
local old_entry, leaving, entry, list_names = ARGV[10], tonumber(ARGV[11]), ARGV[12], ARGV[13]
local revision_list = ARGV[14] -- the list of its kind and revision if it joins that now, or ''
local may_restate = ARGV[15] == '1' -- whether no new event would explain a view that differs
local searched = 16 -- from here on: the names of joined lists that a search chooses from

local is_served = (redis.call('GET', served) or '0-none') == generation
if is_served and redis.call('EXISTS', paused) == 1 then
  return 0
end
if not is_served and redis.call('GET', building) ~= generation then
  return 0
end
if (redis.call('HGET', checkpoint, 'hash') or '') ~= expected_hash then
  return 0
end
-- With a journal, Redis has only each stream's length. Otherwise a failover may have rewound the
-- stream since the worker read it.
local length = tonumber(redis.call('HGET', lengths, name))
if not length and version ~= '0' then
  local folded = redis.call('XRANGE', stream, version .. '-0', version .. '-0')[1]
  if not folded or folded[2][4] ~= hash then
    return 0
  end
end

if is_served and may_restate and (redis.call('GET', view) or shown) ~= shown then
  redis.call('INCR', restatements)
end
redis.call('SET', view, shown)
redis.call('HSET', checkpoint,
  'version', version, 'hash', hash, 'snapshot', snapshot, 'entry', entry, 'lists', list_names)
if revision_list ~= '' then
  redis.call('SADD', revisions, revision_list)
end
for at = searched, #ARGV, 1000 do
  redis.call('SADD', terms, unpack(ARGV, at, math.min(at + 999, #ARGV)))
end
for at = lists, #KEYS do
  if at < lists + leaving then
    redis.call('ZREM', KEYS[at], old_entry)
  else
    redis.call('ZADD', KEYS[at], 0, entry)
  end
end

if is_served then
  if (length or redis.call('XLEN', stream)) == seen then
    redis.call('SREM', unfolded, name)
  end
  redis.pcall('PUBLISH', channel, name) -- Its user may lack the channel, and `status` says so.
end
return 1
