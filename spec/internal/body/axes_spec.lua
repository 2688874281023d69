local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Space = require("spec.fixtures.space")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local copy, vector = Space.copy, Space.vector

describe("a character's own up", function()
  for _, rate in ipairs(Character.RATES) do
    it(("walks, crouches and jumps in a Z-up world at %d Hz"):format(rate), function()
      local hero = Character.amongZUp({ Bodies.floor() }, { tickRate = rate, tuning = { up = vector(0, 0, 2) } })
      local sim, world, peak = hero.sim, hero.sim.world, 0
      assert.is_true(hero.grounded)
      assert.near(1.65, hero:eyePosition().z, 1e-9)
      assert.near(1.8, 5 - world:raycast(vector(0, 0, 5), vector(0, 0, -1), 9).distance, 1e-6)
      hero.input:setMove(0, 1)
      hero.input:press("jump")
      for _ = 1, rate do
        sim:tick()
        peak = math.max(peak, hero.position.z)
      end
      assert.near(1.1, peak, 0.011)
      assert.near(0, (copy(hero.position) - vector(0, 4, 0)):length(), 1e-3)
      assert.near(4, hero.stats.horizontalSpeed, 1e-6)
      assert.near(0, hero.stats.slopeAngle, 0.01)
    end)

    it(("goes all the way round a small planet at %d Hz"):format(rate), function()
      local options = { tickRate = rate, position = vector(0, 3, 0), yaw = 30, tuning = { gravity = 20 } }
      local hero = Character.among({ Bodies.ball({ radius = 3 }) }, options)
      hero:before("preMovement", function()
        hero:setTuning({ up = hero.position })
      end)
      hero.input:setMove(0, 1)
      for _ = 1, math.floor(2 * math.pi * 3 / 4 * rate) do
        hero.sim:tick()
        assert.is_true(hero.grounded)
        assert.near(3, copy(hero.position):length(), 1e-3)
      end
      assert.near(0, (copy(hero.position) - vector(0, 3, 0)):length(), 0.2)
    end)

    it(("takes the smallest upward speed for a jump with Z up at %d Hz"):format(rate), function()
      local state = { world = Worlds.of({ Bodies.block("floor", { -20, -20, -1 }, { 20, 20, 0 }) }), grounded = true }
      local pos, vel, wish = vector(0, 0, 0), vector(30, 0, 1), vector(30, 0, 0)
      local _, _, dz, _, _, _, ground = cc.Velocity.resolve(pos, vel, wish, { up = vector(0, 0, 1) }, state, 1 / rate)
      assert.near(1 / rate - 10 / rate ^ 2, dz, 1e-6)
      assert.is_nil(ground)
    end)

    it(("keeps Velocity.resolve on a planet when its velocity is handed back at %d Hz"):format(rate), function()
      local state = { world = Worlds.of({ Bodies.ball({ radius = 3 }) }), grounded = true }
      local pos, vel = vector(0, 3, 0), vector(0, 0, 0)
      for _ = 1, 4 * rate do
        local wish = vector(0, 0, 1):cross(pos):unit() * 6
        local dx, dy, dz, vx, vy, vz, ground = cc.Velocity.resolve(pos, vel, wish, { up = pos }, state, 1 / rate)
        pos, vel = pos + vector(dx, dy, dz), vector(vx, vy, vz)
        assert.is_truthy(ground)
        assert.near(6, vel:length(), 1e-6)
      end
    end)
  end

  it("keeps its way through the air when up flips", function()
    local hero = Character.among({}, { tuning = { gravity = 0, airControlFactor = 0 } })
    hero:addVelocity(vector(1, 2, 3))
    hero:setTuning({ up = vector(0, -1, 0) })
    hero.sim:tick()
    assert.near(0, (copy(hero.velocity) - vector(1, 2, 3)):length(), 1e-9)
  end)

  it("refuses an up with no length", function()
    local world = cc.World.new()
    local zero = vector(0, 0, 0)
    assert.error_matches(function()
      cc.Simulation.new({ world = world }):spawn({ tuning = { up = zero } })
    end, "up: expected a vector with a length")
    assert.error_matches(function()
      cc.Velocity.resolve(zero, zero, zero, { up = zero }, { world = world }, 0.1)
    end, "config.up: expected a vector with a length")
  end)
end)

describe("a walker whose up lies along another axis", function()
  it("keeps its footing and its pace over a step, at any yaw", function()
    for yaw = -20, 20, 10 do
      local step = Bodies.block("step", { -5, 0, -2 }, { 5, 0.25, -1 })
      local hero = Character.amongZUp({ Bodies.floor(), step }, { yaw = yaw })
      hero.input:setMove(0, 1)
      for _ = 1, 60 do
        hero.sim:tick()
        assert.is_true(hero.grounded)
      end
      assert.is.near(4, hero.stats.distance, 0.001)
    end
  end)
end)
