local cc = require("characterController")
local Space = require("spec.fixtures.space")

local vector = Space.vector

local function copy(v)
  return vector(v.x, v.y, v.z)
end

describe("a character's own up", function()
  for _, rate in ipairs({ 30, 60, 240 }) do
    it(("walks, crouches and jumps in a Z-up world at %d Hz"):format(rate), function()
      local world = cc.World.new({ gravity = vector(0, 0, -20) })
      world:add({ shape = "box", size = vector(40, 40, 1), position = vector(0, 0, -0.5) })
      local sim = cc.Simulation.new({ world = world, tickRate = rate })
      local hero, peak = sim:spawn({ tuning = { up = vector(0, 0, 2) } }), 0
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
      local world = cc.World.new()
      world:add({ shape = "sphere", radius = 3 })
      local sim = cc.Simulation.new({ world = world, tickRate = rate })
      local hero = sim:spawn({ position = vector(0, 3, 0), yaw = 30, tuning = { gravity = 20 } })
      hero:before("preMovement", function()
        hero:setTuning({ up = hero.position })
      end)
      hero.input:setMove(0, 1)
      for _ = 1, math.floor(2 * math.pi * 3 / 4 * rate) do
        sim:tick()
        assert.is_true(hero.grounded)
        assert.near(3, copy(hero.position):length(), 1e-3)
      end
      assert.near(0, (copy(hero.position) - vector(0, 3, 0)):length(), 0.2)
    end)

    it(("takes the smallest upward speed for a jump with Z up at %d Hz"):format(rate), function()
      local state = { world = cc.World.new(), grounded = true }
      state.world:add({ shape = "box", size = vector(40, 40, 1), position = vector(0, 0, -0.5) })
      local pos, vel, wish = vector(0, 0, 0), vector(30, 0, 1), vector(30, 0, 0)
      local _, _, dz, _, _, _, ground = cc.Velocity.resolve(pos, vel, wish, { up = vector(0, 0, 1) }, state, 1 / rate)
      assert.near(1 / rate - 10 / rate ^ 2, dz, 1e-6)
      assert.is_nil(ground)
    end)

    it(("keeps Velocity.resolve on a planet when its velocity is handed back at %d Hz"):format(rate), function()
      local state = { world = cc.World.new(), grounded = true }
      state.world:add({ shape = "sphere", radius = 3 })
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
    local sim = cc.Simulation.new({ world = cc.World.new() })
    local hero = sim:spawn({ tuning = { gravity = 0, airControlFactor = 0 } })
    hero:addVelocity(vector(1, 2, 3))
    hero:setTuning({ up = vector(0, -1, 0) })
    sim:tick()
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
