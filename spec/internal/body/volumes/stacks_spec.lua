local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Space = require("spec.fixtures.space")

local vector = Space.vector

--- The space between two corners, cut into layers.
local function stack(bodies, layers, low, high, volume, mesh)
  local each = (high[2] - low[2]) / layers
  for i = 1, layers do
    local from, to = { low[1], low[2] + (i - 1) * each, low[3] }, { high[1], low[2] + i * each, high[3] }
    local body = Bodies.sensor(next(volume) .. i, from, to, volume)
    table.insert(bodies, mesh and Bodies.toMesh(body) or body)
  end
  return bodies
end

local function pool(layers, mesh)
  local bodies = { Bodies.floor(), Bodies.block("bank", { -9, 0, -30 }, { 9, 4.5, -3 }) }
  return stack(bodies, layers, { -9, 0, -3 }, { 9, 4, 9 }, { swim = true }, mesh)
end

local function tower(layers, mesh)
  local bodies = { Bodies.floor(), Bodies.block("roof", { -9, 0, -30 }, { 9, 4, -1 }) }
  return stack(bodies, layers, { -0.4, 0, -1 }, { 0.4, 4, -0.8 }, { climb = true }, mesh)
end

Character.atEachRate(describe, "stacked volumes", function(rate)
  for name, play in pairs({
    ["a plunge, a rise and the way out"] = { pool, vector(0, 5, -1), 0, 1, "bank" },
    ["a rise from the bed"] = { pool, vector(0, 0, 0), 0, 0 },
    ["a climb up"] = { tower, vector(0, 0, 0), 0, 1, "roof" },
    ["a climb down, backward"] = { tower, vector(0, 4, -2), 0, -1, "floor" },
    ["a climb down, forward"] = { tower, vector(0, 4, -2), 180, 1, "floor" },
  }) do
    local build, position, yaw, forward, ending = table.unpack(play, 1, 5)

    it("act as one in " .. name, function()
      local options = { tickRate = rate, position = position, yaw = yaw, tuning = { swim = {}, climb = {} } }
      local whole = Character.among(build(1), options)
      local heroes = { whole, Character.among(build(7, true), options), Character.amongZUp(build(40), options) }
      for _ = 1, 6 * rate do
        for _, hero in ipairs(heroes) do
          hero.input:setMove(0, forward)
          hero.input[ending == "bank" and "press" or "release"](hero.input, "ascend")
          hero.sim:tick()
          assert.equal(whole.mode, hero.mode)
        end
        assert.near(whole.position.y, heroes[2].position.y, 1e-3)
        assert.near(whole.position.y, heroes[3].position.z, 1e-3)
      end
      assert.equal(ending, whole.support)
    end)
  end
end)

describe("a stack of volumes", function()
  it("has one top and one bottom, and ends at a gap", function()
    local bodies = stack(pool(9), 30, { -1, 0, -1 }, { 1, 30, 1 }, { climb = true })
    table.insert(bodies, Bodies.sensor("further", { -1, 30.2, -1 }, { 1, 40, 1 }, { climb = true }))
    table.insert(bodies, Bodies.sensor("tank", { -1, 4.2, -1 }, { 1, 9, 1 }, { swim = true }))
    local modifiers = Character.among(bodies, { position = vector(0, 1, 0) }).state.modifiers
    assert.near(29, modifiers.ladderTop, 1e-6)
    assert.near(-1, modifiers.ladderBottom, 1e-6)
    assert.near(3, modifiers.waterLevel, 1e-6)
  end)

  it("holds a swimmer whose centre lies in a crack that rounding has left", function()
    local lower = Bodies.sensor("lower", { -9, -9, -9 }, { 9, 0.9 - 1e-8, 9 }, { swim = true })
    local upper = Bodies.sensor("upper", { -9, 0.9 + 1e-8, -9 }, { 9, 1.4, 9 }, { swim = true })
    assert.near(1.4, Character.among({ lower, upper }).state.modifiers.waterLevel, 1e-6)
  end)
end)
