local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local cc = require("characterController")

local function inCorner(surface)
  return Character.among({
    Bodies.floor(100, { surface = surface }),
    Bodies.block("wall", { -5, 0, -3 }, { 5, 5, -2 }),
    Bodies.block("roof", { -5, 2.3, -3 }, { 5, 3, 3 }),
  })
end

local function linesOf(drawer, wanted)
  local lines = {}
  drawer:lines(function(x1, y1, z1, x2, y2, z2, _, _, _, kind)
    lines[#lines + 1] = kind == wanted and { x1, y1, z1, x2, y2, z2 } or nil
  end)
  return lines
end

local function assertAlong(x, y, z, line)
  local error = math.abs(line[4] - line[1] - x) + math.abs(line[5] - line[2] - y) + math.abs(line[6] - line[3] - z)
  assert.is.near(0, error, 0.002)
end

describe("a debug drawer", function()
  local hero, drawer

  before_each(function()
    hero = inCorner()
    drawer = cc.Debug.new(hero, { pathSeconds = 0.5 })
  end)

  it("draws the capsule on its surface, along the character's up", function()
    hero:setTuning({ up = Character.vector(0, 0, 1) })
    hero:teleport(Character.vector(0, 20, 0))
    local low, high = math.huge, 0
    for _, line in ipairs(linesOf(drawer, "capsule")) do
      local beyond = line[3] - math.max(0.3, math.min(line[3], 1.5))
      assert.is.near(0.3, math.sqrt(line[1] ^ 2 + (line[2] - 20) ^ 2 + beyond ^ 2), 1e-6)
      low, high = math.min(low, line[3]), math.max(high, line[3])
    end
    assert.is.near(1.8, high - low, 1e-6)
  end)

  it("draws the velocity, the support's, and the ground's normal", function()
    hero = inCorner({ conveyor = Character.vector(2, 0, 0) })
    drawer = cc.Debug.new(hero)
    hero.input:setMove(0, 1)
    Character.wait(hero, 3 / 60)
    assertAlong(0.5, 0, -1, linesOf(drawer, "velocity")[1])
    assertAlong(0.5, 0, 0, linesOf(drawer, "supportVelocity")[1])
    assertAlong(0, 0.6, 0, linesOf(drawer, "groundNormal")[1])
  end)

  it("draws a wall or a ceiling only on a tick that meets it", function()
    hero.input:setMove(0, 1)
    Character.wait(hero, 40 / 60)
    assertAlong(0, 0, 0.6, linesOf(drawer, "contacts")[1])
    hero.input:setMove(0, -1)
    Character.wait(hero, 1 / 60)
    assert.are.same({}, linesOf(drawer, "contacts"))
    local bonk
    hero:on("bonked", function()
      bonk = linesOf(drawer, "contacts")[1]
    end)
    hero.input:press("jump")
    Character.wait(hero, 20 / 60)
    assertAlong(0, -0.6, 0, bonk)
  end)

  it("draws each probe as far as it went", function()
    hero:teleport(Character.vector(0, 0.2, -1))
    local lines = linesOf(drawer, "probes")
    assertAlong(0, -0.2, 0, lines[4])
    assertAlong(0, 0.3, 0, lines[8])
    assertAlong(0, 0, -0.7, lines[12])
  end)

  it("draws the recent path, with a gap at a teleport", function()
    hero.input:setMove(1, 0)
    Character.wait(hero, 50 / 60)
    hero:teleport(Character.vector(20, 0, 20))
    Character.wait(hero, 10 / 60)
    local lines = linesOf(drawer, "path")
    assert.are.equal(30, #lines)
    for _, line in ipairs(lines) do
      assertAlong(4 / 60, 0, 0, line)
    end
  end)

  it("switches each kind", function()
    drawer = cc.Debug.new(hero, { capsule = false })
    assert.are.same({ false, {} }, { drawer:isShown("capsule"), linesOf(drawer, "capsule") })
    drawer:show("capsule", true)
    assert.is_true(#linesOf(drawer, "capsule") > 0)
  end)

  it("changes nothing, and leaves nothing behind", function()
    local twin = inCorner()
    for tick = 1, 200 do
      for _, character in ipairs({ hero, twin }) do
        character.input:setMove(math.sin(tick / 9), 1)
        character.input[tick % 40 < 20 and "press" or "release"](character.input, "jump")
        character.sim:tick()
      end
      linesOf(drawer)
    end
    assert.are.same(twin.state, hero.state)
    drawer:close()
    drawer:close()
    assert.are.same({ false, false }, { hero._core.hooks, hero._core.contactWatchers })
  end)

  it("refuses bad input by name", function()
    Character.refuses(function()
      cc.Debug.new(hero, { path = 1 })
    end, "options.path: expected a boolean, got 1")
    Character.refuses(function()
      drawer:show("probe", true)
    end, 'did you mean "probes"')
    drawer:close()
    Character.refuses(function()
      drawer:lines(print)
    end, "the drawer has been closed")
  end)
end)
