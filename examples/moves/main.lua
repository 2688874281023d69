--- Plays each of the eight moves in a lane of its own. Run it with `./dev lua examples/moves/main.lua`.
local Math = require("characterController.math")
local Shapes = require("characterController.testing.shapes")
local cc = require("characterController")

local ANCHOR, RAIL, TARGET = 0x100, 0x200, 0x400 -- The groups that the modes look for by default.
local ALONG_Z = { x = 1, y = 0, z = 0, w = 1 }

local function at(x, y, z)
  return { x = x, y = y, z = z }
end

--- The hero runs toward -Z in each. `cues` are the seconds at which it presses an action, or moves the stick.
local LANES = {
  {
    mode = "wallRunning",
    body = Shapes.block("wall", { 0.5, 0, -30 }, { 1, 6, 0 }),
    cues = { { 0, stick = { 0.3, 1 } }, { 0.2, "jump" } },
  },
  {
    mode = "hanging",
    body = Shapes.block("ledge", { -4, 0, -30 }, { 4, 2.4, -2 }),
    cues = { { 0.4, "jump" }, { 1, stick = { 1, 0 } }, { 2, "traverse" } },
  },
  {
    mode = "crouchSliding",
    start = at(0, 4, 0),
    body = Shapes.ramp("hill", { top = { 0, 4, 0 }, height = 4, width = 4, angle = 20, yaw = 180 }),
    cues = { { 0.2, "crouch" } },
  },
  {
    mode = "swinging",
    start = at(0, 4, 0),
    body = { shape = "sphere", radius = 0.2, position = at(0, 8, -5), sensor = true, group = ANCHOR },
    cues = { { 0.2, "grab" }, { 1.2, "jump" } },
  },
  {
    mode = "grinding",
    body = { shape = "capsule", radius = 0.1, height = 9, position = at(0, 0.5, -7), rotation = ALONG_Z, group = RAIL },
    cues = { { 0.2, "jump" } },
  },
  { mode = "pounding", start = at(0, 8, 0), cues = { { 0.2, "pound" } } },
  { mode = "rolling", body = Shapes.block("beam", { -4, 0.75, -3 }, { 4, 3, -2.5 }), cues = { { 0.2, "roll" } } },
  {
    mode = "lunging",
    body = { shape = "sphere", radius = 0.5, position = at(2, 2, -7), group = TARGET },
    cues = { { 0.2, "lunge" } },
  },
}

local TUNING = { walkSpeed = 6, facing = "move" } ---@type table<string, any>
for _, key in ipairs({ "wallRun", "hang", "crouchSlide", "swing", "grind", "pound", "roll", "lunge" }) do
  TUNING[key] = {}
end

local function spawnIn(lane)
  local world = cc.World.new()
  world:add(Shapes.block("floor", { -50, -1, -100 }, { 50, 0, 10 }))
  if lane.body then
    world:add(lane.body)
  end
  local sim = cc.Simulation.new({ world = world })
  for _, other in ipairs(LANES) do
    sim:addMode(dofile((arg[0]:gsub("main%.lua$", other.mode .. ".lua"))))
  end
  return sim:spawn({ position = lane.start, tuning = TUNING })
end

local function follow(hero, cue)
  if cue.stick then
    hero.input:setMove(cue.stick[1], cue.stick[2])
  else
    hero.input:press(cue[2])
  end
end

for _, lane in ipairs(LANES) do
  local hero, ticks, metres, fastest = spawnIn(lane), 0, 0, 0
  local sim, feet = hero.sim, hero.position
  hero.input:setMove(0, 1)
  for tick = 0, 6 * sim.tickRate do
    for _, cue in ipairs(lane.cues) do
      if tick == math.floor(cue[1] * sim.tickRate + 0.5) then
        follow(hero, cue)
      end
    end
    local x, y, z, wasInMode = feet.x, feet.y, feet.z, hero.mode == lane.mode
    sim:tick()
    if wasInMode or hero.mode == lane.mode then
      local step = Math.length(feet.x - x, feet.y - y, feet.z - z)
      ticks, metres, fastest = ticks + 1, metres + step, math.max(fastest, step / sim.dt)
    end
  end
  print(("%-13s %.1f s, %4.1f m, at up to %4.1f m/s"):format(lane.mode, ticks * sim.dt, metres, fastest))
end
