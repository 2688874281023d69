local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Layout = require("spec.fixtures.layout")
local Locomotion = require("characterController.movement.locomotion")
local Probe = require("characterController.movement.probe")
local Tables = require("spec.fixtures.tables")

local vector = Character.vector

--- A walk that lasts from `setMode` to `setMode`.
local function sneaking(fields)
  return Tables.with({ name = "sneaking", update = Locomotion.walk }, fields)
end

local function roof(height)
  return Bodies.block("roof", { -5, height, -4 }, { 5, 3, -1 })
end

local FENCE = Bodies.block("fence", { -5, 0, -3 }, { 5, 3, -1 }, { group = 2 })

Layout.inEachForm(describe, "a mode", function(lay)
  local function sneak(body, fields, tuning)
    local scene = lay({ Bodies.floor(), body }, { modes = { sneaking(fields) }, tuning = tuning })
    scene.hero:setMode("sneaking")
    return scene
  end

  local function stopAt(scene, seconds)
    scene:move(0, 1):wait(seconds):move(0, 0).hero:setMode("auto")
    return scene
  end

  describe("with a capsule", function()
    it("has it from its start to its end", function()
      local scene = sneak(roof(0.75), { capsule = { height = 0.7, radius = 0.2 } })
      assert.same({ 0.7, 0.2, false }, { scene.hero.height, scene.hero.radius, scene.hero.crouching })
      Expect.near("z", stopAt(scene, 1.5):feet().z, -6, 0.001)
      assert.same({ 1.8, 0.3, {} }, { scene.hero.height, scene.hero.radius, scene.events.crouchChanged })
    end)

    it("is seen so by probes and by the world", function()
      local scene = sneak(roof(0.75), { capsule = { height = 0.7 } })
      assert.is_nil(Probe.wall(scene.hero, { x = 0, z = -1 }, 5))
      local hit = scene.world:raycast(scene:vector(0, 3, 0), scene:vector(0, -1, 0), 9)
      Expect.near("the head", 3 - hit.distance, 0.7, 0.001)
    end)

    for _, case in ipairs({ { 0.75, 0.7 }, { 1.2, 1 } }) do
      it(("comes out crouching under a roof at %g m, and stands up after it"):format(case[1]), function()
        local scene = stopAt(sneak(roof(case[1]), { capsule = { height = 0.7 } }), 0.5):rollsBack(0.2)
        assert.same({ case[2], true }, { scene.hero.height, scene.hero.crouching })
        Expect.vector(scene:feet(), vector(0, 0, -2), 0.001)
        scene:move(0, 1):wait(2)
        assert.same({ 1.8, false }, { scene.hero.height, scene.hero.crouching })
      end)
    end

    it("waits for room to take a larger one", function()
      local scene = lay({ Bodies.floor(), roof(2) }, { modes = { sneaking({ capsule = { height = 2.5 } }) } })
      scene:move(0, 1):wait(0.5).hero:setMode("sneaking")
      assert.same({ 1.8, false }, { scene:tick().hero.height, scene.hero.crouching })
      assert.equal(2.5, scene:wait(1).hero.height)
    end)
  end)

  describe("with a filter", function()
    for name, value in pairs({ mask = 1, passes = 2, ignore = { fence = true } }) do
      it("passes a body by " .. name .. ", and only while it lasts", function()
        local scene = sneak(FENCE, { filter = { [name] = value } })
        assert.is_nil(Probe.ray(scene.hero, scene:vector(0, 1, 0), vector(0, 0, -1), 5))
        Expect.near("through", stopAt(scene, 1):feet().z, -4, 0.001)
        Expect.near("back", scene:move(0, -1):wait(1):feet().z, -3.3, 0.011)
      end)
    end

    it("leaves a character inside a body where it is, and free to walk out", function()
      local scene = stopAt(sneak(FENCE, { filter = { passes = 2 } }), 0.5):rollsBack(0.5)
      Expect.vector(scene:feet(), vector(0, 0, -2), 0.001)
      local predicted = scene:move(0, 1).hero:predict(0.5).position
      Expect.vector(scene:rollsBack(0.5).hero.position, predicted, 0)
      Expect.near("out", scene:feet().z, -4, 0.011)
      Expect.near("back", scene:move(0, -1):wait(1):feet().z, -3.3, 0.011)
    end)

    it("does not drop a character through the only ground", function()
      local scene = lay({ Bodies.floor() }, { modes = { sneaking({ filter = { mask = 0 } }) } })
      scene.hero:setMode("sneaking")
      scene:wait(0.2).hero:setMode("auto")
      Expect.near("feet", scene:wait(1):feet().y, 0, 0.002)
    end)

    it("gives the body in the world its group, after a restore too", function()
      local scene = sneak(FENCE, { filter = { group = 4 } })
      local function isHit()
        return scene.world:raycast(scene:vector(0, 3, 0), scene:vector(0, -1, 0), 9, { mask = 4 }) ~= nil
      end
      local snapshot = scene.sim:snapshot()
      assert.is_true(isHit())
      scene.hero:predict(0.1, function(copy)
        copy:setMode("auto")
      end)
      assert.is_true(isHit())
      scene.hero:setMode("auto")
      assert.is_false(isHit())
      scene.sim:restore(snapshot)
      assert.is_true(isHit())
    end)
  end)
end)

describe("a mode's form", function()
  local TUNED = {
    tuning = { low = { type = "number", default = 0.8 } },
    capsule = function(tuning)
      return { height = tuning.low }
    end,
  }

  local function start(fields, tuning)
    local scene = Layout.new({ Bodies.floor(), FENCE }, { modes = { sneaking(fields) }, tuning = tuning })
    scene.hero:setMode("sneaking")
    return scene, scene.hero
  end

  it("follows the tuning, and refuses one that makes no capsule", function()
    local scene, hero = start(TUNED)
    assert.equal(0.8, hero.height)
    hero:setTuning({ low = 0.4 })
    assert.same({ 0.4, 0.2 }, { scene:tick().hero.height, hero.radius })
    Character.refuses(function()
      hero:setTuning({ low = -1 })
    end, 'mode "sneaking": capsule.height: expected a number from')
    assert.equal(0.4, hero.tuning.low)
  end)

  it("follows a plane that moves", function()
    local scene, hero = start(TUNED, { low = 0.7 })
    for z = 0, 2 do
      hero:setTuning({ plane = { normal = vector(0, 0, 1), point = vector(0, 0, z * 0.01) } })
      scene:wait(0.2)
    end
    Expect.near("z", hero.position.z, 0.02, 0.001)
    assert.equal(0.7, hero.height)
  end)

  it("takes only the groups that it passes out of the tuning's mask", function()
    local scene = start({ filter = { passes = 2 ^ 31 + 4 } }, { mask = 3 })
    Expect.near("z", scene:move(0, 1):wait(1):feet().z, -0.7, 0.011)
  end)

  it("goes with the mode when that is replaced or removed", function()
    local scene, hero = start({ capsule = { height = 0.7 }, filter = { passes = 2 } })
    scene:move(0, 1):wait(0.5):move(0, 0).sim:addMode(sneaking({ capsule = { height = 1.2 } }))
    assert.equal(1.2, scene:tick().hero.height)
    scene.sim:removeMode("sneaking")
    Expect.vector(scene:wait(0.2):feet(), vector(0, 0, -2), 0.001)
    assert.equal(1.8, hero.height)
  end)

  it("lets two characters part who are left in each other", function()
    local scene, hero = start({ filter = { group = 4, passes = 8 } })
    local other = scene.sim:spawn({ position = vector(2, 0, 0), group = 8 })
    scene:move(1, 0):wait(0.5):move(0, 0).hero:setMode("auto")
    Expect.near("overlapping", hero.position.x, 2, 0.001)
    scene:wait(1)
    local apart = math.sqrt((hero.position.x - other.position.x) ^ 2 + (hero.position.z - other.position.z) ^ 2)
    Expect.near("apart", apart, 0.6, 0.05)
    Expect.near("feet", hero.position.y + other.position.y, 0, 0.001)
  end)

  it("is refused if it is bad", function()
    local sim = start().sim
    for message, fields in pairs({
      ["mode.capsule: expected a table, or a function"] = { capsule = 0.5 },
      ["mode.capsule.heigth: did you mean height?"] = { capsule = { heigth = 1 } },
      ["mode.capsule.radius: expected a number from"] = { capsule = { radius = 0 } },
      ["mode.capsule: height (0.5) must be at least twice radius (0.3)"] = { capsule = { height = 0.5, radius = 0.3 } },
      ["mode.filter.mask: expected an integer"] = { filter = { mask = 0.5 } },
      ["mode.filter.ignore: expected names as keys"] = { filter = { ignore = { "fence" } } },
      ['mode "sneaking": filter: expected a table'] = { filter = tostring },
    }) do
      Character.refuses(function()
        sim:addMode(sneaking(fields))
      end, message)
    end
  end)
end)
