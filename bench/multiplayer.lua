--- The multiplayer part: what a server and a client pay, with players that walk and jump on the terrain.
local Gauges = require("bench.gauges")
local Scenes = require("bench.scenes")
local Simulation = require("characterController.simulation")
local World = require("characterController.world")
local measure = require("bench.measure")

local PLAYERS, REPLAYED, TICKS_PER_UPDATE, REPEATS = 64, 8, 3, 10
local FERRY_HEIGHT = 12
local ROW = "%-56s  %8s  %8s"

---@class bench.Match
---@field sim Simulation
---@field heroes Character[]

--- The walk of the other parts: a turn every 45 ticks, and a jump every 120.
---@param hero Character
---@param player integer
---@param tick integer
---@param aims? boolean Whether it turns and looks up and down on every tick instead, as under a mouse.
local function steer(hero, player, tick, aims)
  hero.input:setMove(0, 1)
  if aims then
    hero.input:setLook(player * 137.5 + tick * 1.7, 20 * math.sin(tick / 30))
  else
    hero.input:setLook(player * 137.5 + math.floor(tick / 45) * 97.4)
  end
  if (tick + 7 * player) % 120 == 0 then
    hero.input:press("jump")
    hero.input:release("jump")
  end
end

---@param players integer
---@param isClient boolean Whether all but the first are proxies.
---@param hasFerry boolean
---@return bench.Match
local function newMatch(players, isClient, hasFerry)
  local scene, world, heroes = Scenes.terrain(), World.new(), {}
  world:add(scene.bodies[1])
  if hasFerry then
    local size, position = { x = 20, y = 1, z = 20 }, { x = 0, y = FERRY_HEIGHT, z = 0 }
    world:add({ id = "ferry", shape = "box", size = size, position = position, motion = "kinematic" })
    world:setVelocity("ferry", { x = 1, y = 0, z = 0 }, { x = 0, y = 20, z = 0 })
  end
  local sim = Simulation.new({ world = world, rewind = 1 })
  for player = 1, players do
    local start = scene.starts[(player * 37) % #scene.starts + 1]
    heroes[player] = sim:spawn({ position = start, proxy = isClient and player > 1 })
  end
  return { sim = sim, heroes = heroes }
end

--- Steers every player, and gives their commands.
---@param match bench.Match
---@return string[]
local function capture(match)
  local tick, commands = match.sim.ticks + 1, {}
  for player, hero in ipairs(match.heroes) do
    steer(hero, player, tick, true)
    commands[player] = hero.input:capture()
  end
  return commands
end

---@class bench.Stopwatch: table<string, { seconds: number, count: integer }>

---@param watch bench.Stopwatch
---@param row string
---@param count integer How many times `work` does the row's job.
---@param work fun()
local function time(watch, row, count, work)
  local start = os.clock()
  work()
  local seconds, sum = os.clock() - start, watch[row] or { seconds = 0, count = 0 }
  watch[row], sum.seconds, sum.count = sum, sum.seconds + seconds, sum.count + count
end

--- The others go round in small circles.
---@param match bench.Match
local function placeProxies(match)
  local angle, to = match.sim.ticks / 20, {}
  for player = 2, #match.heroes do
    local proxy = match.heroes[player]
    local at = proxy.position
    to.x, to.y, to.z = at.x + 0.08 * math.cos(angle), at.y, at.z + 0.08 * math.sin(angle)
    proxy:place(to)
  end
end

--- The player is corrected at moments all along its walk. Each correction is repeated, as the other parts' steps are.
---@param watch bench.Stopwatch
---@param players integer
---@param ticks integer
---@param ferry? "under"|"on" Where it walks and aims, if the level has a ferry.
local function runClient(watch, players, ticks, ferry)
  local match, states, commands = newMatch(players, true, ferry ~= nil), {}, {}
  local sim, hero = match.sim, match.heroes[1]
  local row = ("load and replay %d ticks, among %d%s"):format(
    REPLAYED,
    players,
    ferry and ", aiming " .. ferry .. " a ferry" or ""
  )
  if ferry == "on" then
    hero:teleport({ x = 0, y = FERRY_HEIGHT + 0.5, z = 0 })
  end
  local function applyCommand(tick)
    hero.input:apply(commands[tick])
  end
  for tick = 1, ticks + REPLAYED + TICKS_PER_UPDATE do
    steer(hero, 1, tick, ferry ~= nil)
    commands[tick] = hero.input:capture()
    placeProxies(match)
    sim:tick()
    local base = states[tick - TICKS_PER_UPDATE]
    states[tick] = { whole = hero:saveState(), base = base and base.whole, sent = hero:saveState(base and base.whole) }
    local update = states[tick - REPLAYED]
    if update and update.base and tick % TICKS_PER_UPDATE == 0 then
      time(watch, row, REPEATS, function()
        for _ = 1, REPEATS do
          hero:loadState(update.sent, update.base)
          hero:resimulate(REPLAYED, applyCommand)
        end
      end)
      assert(hero:saveState() == states[tick].whole, "a replay was not exact")
    end
  end
  sim.world:close()
end

--- Each player shoots at the next, as they were some 100 ms ago.
---@param match bench.Match
local function shoot(match)
  local sim, heroes = match.sim, match.heroes
  local origin, direction, filter = {}, {}, { ignore = {} }
  local function cast()
    return sim.world:raycast(origin, direction, 100, filter)
  end
  for player, hero in ipairs(heroes) do
    local from, to = hero.position, heroes[player % #heroes + 1].position
    origin.x, origin.y, origin.z = from.x, from.y + 1.6, from.z
    direction.x, direction.y, direction.z = to.x - from.x, to.y - from.y - 0.5, to.z - from.z
    filter.ignore[hero.id] = true
    sim:rewind(math.max(sim.ticks - 4 - player / 17, 0), cast)
    filter.ignore[hero.id] = nil
  end
end

---@param watch bench.Stopwatch
---@param ticks integer
---@return number bytes The mean size of a state's difference.
local function runServer(watch, ticks)
  local players, server, bases, bytes, count = newMatch(PLAYERS, false, true), newMatch(PLAYERS, false, true), {}, 0, 0
  for tick = 1, ticks + TICKS_PER_UPDATE do
    local commands = capture(players)
    players.sim:tick()
    time(watch, "the server's tick, with 64 commands", 1, function()
      for player, hero in ipairs(server.heroes) do
        hero.input:apply(commands[player])
      end
      server.sim:tick()
    end)
    time(watch, "a rewound ray among 64", PLAYERS, function()
      shoot(server)
    end)
    if tick % TICKS_PER_UPDATE == 0 then
      time(watch, "save a state and its difference", PLAYERS, function()
        for player, hero in ipairs(server.heroes) do
          local sent = hero:saveState(bases[player])
          bytes, count = bytes + (bases[player] and #sent or 0), count + (bases[player] and 1 or 0)
          bases[player] = hero:saveState()
        end
      end)
    end
  end
  players.sim.world:close()
  server.sim.world:close()
  return bytes / math.max(count, 1)
end

---@param options { runs: integer, ticks: integer }
---@param subjects table<string, bench.Subject>
return function(options, subjects)
  local baselines, times, bytes = {}, {}, 0
  for run = 1, options.runs do
    local watch, once = {}, { runs = 1, ticks = options.ticks }
    baselines[run] = measure({ subjects.bullet }, Scenes.terrain(), once).bullet.microseconds
    runClient(watch, 1, options.ticks)
    runClient(watch, PLAYERS, options.ticks)
    runClient(watch, PLAYERS, options.ticks, "under")
    runClient(watch, PLAYERS, options.ticks, "on")
    bytes = runServer(watch, options.ticks)
    for row, sum in pairs(watch) do
      times[row] = times[row] or {}
      table.insert(times[row], sum.seconds * 1e6 / sum.count)
    end
  end
  local baseline = Gauges.median(baselines)
  print(("Multiplayer, CPU time; runs: %d, ticks: %d"):format(options.runs, options.ticks))
  print(("The baseline takes %.2f us on terrain\n"):format(baseline))
  print(ROW:format("", "us", "scaled"))
  local rows = {}
  for row in pairs(times) do
    rows[#rows + 1] = row
  end
  table.sort(rows)
  for _, row in ipairs(rows) do
    local median = Gauges.median(times[row])
    print(ROW:format(row, ("%.1f"):format(median), ("%.1f"):format(Gauges.scaled(median, baseline))))
  end
  print(("%-56s  %8.1f"):format("bytes in a difference after 3 ticks", bytes))
end
