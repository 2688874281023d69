--- Games of 64 players among the boxes, each with other features on. It runs in Lua 5.4 and in LuaJIT.
local Files = require("bench.files")
local Scenes = require("bench.scenes")
local Workload = require("bench.workload")
local cc = require("characterController")

---@class bench.Game
---@field name string
---@field propsAt? number The x round which its sensors, platforms and crates stand, if it has any.
---@field abilities? "unused"|"used"
---@field idle? boolean
---@field prepare? fun(sim: Simulation)

local SIDE, PROPS = 8, 20
local ABILITIES, ACTIONS = { dash = {}, mantle = {}, wallKick = {} }, { [0] = "jump", [40] = "dash", [80] = "traverse" }

-- Ticks between the turns of a platform, and its speed.
local SHUTTLE_TICKS, SHUTTLE_SPEED = 120, 0.5

---@param sim Simulation
local function watchGrounded(sim)
  local original = assert(io.open(assert(package.searchpath("characterController.modes.grounded", package.path))))
  local text = original:read("*a")
  original:close()
  Files.withTemporary(".lua", function(path)
    local copy = assert(io.open(path, "w"))
    assert(copy:write(text))
    assert(copy:close())
    sim:watchMode(path)
  end)
end

local Games = {}

---@type bench.Game[]
Games.list = {
  { name = "plain" },
  { name = "idle", idle = true },
  { name = "features", propsAt = 0, abilities = "used" },
  { name = "far", propsAt = 150, abilities = "unused" },
  {
    name = "hook",
    prepare = function(sim)
      sim:after("movement", function() end)
    end,
  },
  { name = "watched", prepare = watchGrounded },
  { name = "history", prepare = cc.Recording.history },
}

--- Puts sensors, crates and shuttling platforms in the lanes between the boxes.
---@param sim Simulation
---@param middle number
local function addProps(sim, middle)
  local world, platforms = sim.world, {}
  local function addBox(x, z, width, height, body)
    body.shape, body.size = "box", { x = width, y = height, z = width }
    body.position = { x = x, y = height / 2, z = z }
    return world:add(body)
  end
  for index = 0, PROPS - 1 do
    local x, z = middle + index % 5 * 8 - 16, math.floor(index / 5) * 8 - 14
    addBox(x, z, 3, 2, { sensor = true, volume = { speedMultiplier = 0.8 } })
    addBox(x, z + 4, 0.8, 0.8, { motion = "dynamic", mass = 10 })
    if index % 2 == 0 then
      platforms[#platforms + 1] = addBox(x + 4, z, 2, 0.2, { motion = "kinematic" })
    end
  end
  local velocity, ticks = { x = -SHUTTLE_SPEED, y = 0, z = 0 }, 0
  sim:beforeTick(function()
    if ticks % SHUTTLE_TICKS == 0 then
      velocity.x = -velocity.x
      for _, id in ipairs(platforms) do
        world:setVelocity(id, velocity)
      end
    end
    ticks = ticks + 1
  end)
end

--- Returns a function that gives every player its input and runs one tick, and the players.
---@param game bench.Game
---@param ticks integer The most that will be run.
---@return fun(tick: integer) play
---@return Character[] players
function Games.open(game, ticks)
  local scene, world = Scenes.boxes(20, SIDE), cc.World.new()
  for _, body in ipairs(scene.bodies) do
    world:add(body)
  end
  local sim, workload, players = cc.Simulation.new({ world = world }), Workload.new(scene, ticks), {}
  if game.propsAt then
    addProps(sim, game.propsAt)
  end
  for index, walker in ipairs(workload.walkers) do
    players[index] = sim:spawn({ position = walker.start, tuning = game.abilities and ABILITIES })
  end
  if game.prepare then
    game.prepare(sim)
  end
  local actions = game.idle and {} or game.abilities == "used" and ACTIONS or { [0] = "jump" }
  local share = game.idle and 0 or 1 / workload.speed
  local function play(tick)
    local leg = math.floor(tick / workload.legTicks) + 1
    for index = 1, #players do
      local input, walker = players[index].input, workload.walkers[index]
      local move, action = walker.moves[leg], actions[(tick - walker.firstJump) % workload.jumpTicks]
      input:setMove(move.x * share, -move.z * share)
      if action then
        input:press(action)
        input:release(action)
      end
    end
    sim:tick()
  end
  return play, players
end

return Games
