local Shell = require("spec.fixtures.shell")
local Shapes = require("characterController.testing.shapes")
local cc = require("characterController")

--- The modes of a hero who glides toward -Z from 4 m up, with jump held throughout, into a sensor with this volume.
local function glideInto(volume, low, high)
  local sim = cc.Simulation.new({ world = cc.World.new() })
  local body = Shapes.block("volume", low, high)
  body.sensor, body.volume = true, volume
  sim.world:add(body)
  sim:addMode(dofile("examples/glide/gliding.lua"))
  local hero = sim:spawn({ position = { x = 0, y = 4, z = 0 }, tuning = { glide = {}, swim = {}, climb = {} } })
  local modes = {}
  hero:on("modeChanged", function(event)
    table.insert(modes, event.to)
  end)
  hero.input:setMove(0, 1)
  hero.input:press("jump")
  for _ = 1, 5 * sim.tickRate do
    sim:tick()
  end
  return modes, hero
end

describe("examples/glide", function()
  it("glides from the top of the jump to the ground at the tuned sink speed", function()
    local run = Shell.lua("examples/glide/main.lua")
    assert.equal(0, run.status, run.errors)
    local from, to = run.output:match("airborne.*\n([%d.]+) s: gliding.*\n([%d.]+) s: grounded")
    assert.near((6 + 1.1) / 2, to - from, 0.11)
  end)

  it("swims when it glides into water, although jump is still held", function()
    local modes, hero = glideInto({ swim = true }, { -50, -20, -50 }, { 50, 0, 50 })
    assert.same({ "gliding", "swimming" }, modes)
    assert.is_true(hero.position.y > -hero.height)
  end)

  it("climbs when it glides into a ladder", function()
    assert.same({ "gliding", "climbing" }, (glideInto({ climb = true }, { -5, -50, -50 }, { 5, 50, -2 })))
  end)
end)
