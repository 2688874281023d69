local Bodies = require("spec.fixtures.bodies")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")
local vector = require("spec.fixtures.space").vector

describe("Velocity.newConfig", function()
  local state
  before_each(function()
    local wall = Bodies.block("wall", { 0.5, 0, -4.5 }, { 1.5, 4, 4.5 }, { group = 2 })
    state = { world = Worlds.of({ Bodies.floor(), wall }), grounded = true }
  end)

  local function walk(config)
    return { cc.Velocity.resolve(vector(0, 0, 0), vector(0, 0, 0), vector(30, 0, 2), config, state, 1 / 60) }
  end

  it("gives the same bits as the table that it was made from", function()
    local leaning = { ignore = { wall = true }, up = vector(0.1, 1, 0) }
    for _, config in ipairs({ {}, { radius = 0.4 }, { mask = 1 }, leaning }) do
      local plain, checked = walk(config), walk(cc.Velocity.newConfig(config))
      for i = 1, 9 do
        assert.equal(tostring(plain[i]), tostring(checked[i]))
        assert.is_true(i > 6 or plain[i] == checked[i])
      end
    end
  end)

  it("reads every key at once, from the table or through its metatable", function()
    local keys = {
      height = 1.5,
      radius = 0.4,
      skinWidth = 0.02,
      maxSlopeAngle = 50,
      stepHeight = 0.2,
      groundSnapDistance = 0.2,
      gravity = vector(0, -10, 0),
      airControlFactor = 1,
      up = vector(0, 2, 0),
      flatBase = true,
      slopeSpeed = "surface",
      cornerCorrection = 0.1,
      plane = { normal = vector(0, 0, 1), point = vector(0, 0, 0) },
      edgeGuard = true,
      group = 1,
      mask = 3,
      ignore = {},
    }
    for _, config in ipairs({ keys, setmetatable({}, { __index = keys }) }) do
      for _, read in ipairs({ config, cc.Velocity.newConfig(config) }) do
        local moved = walk(read)
        assert.near(0.1, moved[1], 1e-6)
        assert.equal(0, moved[3])
      end
      for key, value in pairs(keys) do
        keys[key] = print
        assert.error_matches(function()
          walk(config)
        end, "config." .. key .. ": expected", 1, true)
        keys[key] = value
      end
    end
  end)

  it("ignores later edits of the table, but for its ignore set", function()
    local config = { radius = 0.4, ignore = {} }
    local object = cc.Velocity.newConfig(config)
    config.radius = 0.2
    assert.near(0.1, walk(object)[1], 1e-6)
    config.ignore.wall = true
    assert.near(0.5, walk(object)[1], 1e-6)
  end)

  it("refuses a bad config when it is made, and a write afterwards", function()
    for message, config in pairs({
      ["config.radius"] = { radius = -1 },
      ["config.mask"] = { mask = "all" },
      ["config.slopeSpeed"] = { slopeSpeed = "fast" },
      ["config.flatBase"] = { flatBase = 1 },
      ["config.cornerCorrection"] = { cornerCorrection = -1 },
    }) do
      assert.error_matches(function()
        cc.Velocity.newConfig(config)
      end, message, 1, true)
    end
    assert.error_matches(function()
      cc.Velocity.newConfig({}).radius = 1
    end, "make another with Velocity.newConfig")
  end)
end)
