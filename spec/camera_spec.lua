local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Garbage = require("spec.fixtures.garbage")
local cc = require("characterController")

local vector = Character.vector

describe("a camera rig", function()
  local world, sim, hero

  local function assertAt(x, y, z, actual)
    assert.is.near(0, math.abs(actual.x - x) + math.abs(actual.y - y) + math.abs(actual.z - z), 0.003)
  end

  local function addWall(sensor)
    world:add(Bodies.block("wall", { -5, 0, 2 }, { 5, 5, 3 }, { sensor = sensor }))
  end

  before_each(function()
    hero = Character.among({ Bodies.floor() })
    sim, world = hero.sim, hero.sim.world
  end)

  it("looks from the eyes along the yaw and pitch", function()
    hero.input:setLook(90, 30)
    local view = cc.Camera.firstPerson(hero):update(0)
    assertAt(0, 1.65, 0, view.position)
    assertAt(-0.866, 0.5, 0, view.forward)
    assertAt(0.5, 0.866, 0, view.up)
    assertAt(0, 0, -1, view.right)
  end)

  it("orbits over the shoulder, and forward input leads away from it", function()
    hero.input:setLook(90, 0)
    hero.input:setMove(0, 1)
    local view = cc.Camera.thirdPerson(hero, { shoulder = 0.5, height = 0.35 }):update(0)
    assertAt(4, 2, -0.5, view.position)
    sim:tick()
    assertAt(4 * view.forward.x, 0, 4 * view.forward.z, hero.velocity)
  end)

  it("follows the character's up", function()
    local walker = sim:spawn({ position = vector(0, 20, 0), tuning = { up = vector(0, 0, 1) } })
    assertAt(0, 0, 1, cc.Camera.firstPerson(walker):update(0).up)
    assertAt(0, 16, 1.65, cc.Camera.thirdPerson(walker):update(0).position)
  end)

  it("is pulled in at once, and eases out alike at any frame rate", function()
    for _, rate in ipairs({ 10, 60, 500 }) do
      local rig = cc.Camera.thirdPerson(hero)
      rig:update(0)
      addWall()
      assertAt(0, 1.65, 1.8, rig:update(0).position)
      world:remove("wall")
      for _ = 1, rate / 2 do
        rig:update(1 / rate)
      end
      assert.is.near(4 - 2.2 * math.exp(-3), rig.length, 0.001)
    end
  end)

  it("keeps its sphere clear at every angle, in a low corner", function()
    addWall()
    world:add(Bodies.block("side", { 0.3, 0, -5 }, { 1, 5, 5 }))
    world:add(Bodies.block("roof", { -5, 1.8, -5 }, { 5, 2, 5 }))
    hero:teleport(vector(0, 0, 1.7))
    local rig, longest = cc.Camera.thirdPerson(hero, { shoulder = 0.6, height = 0.5 }), 0
    for turn = 0, 2000 do
      hero.input:setLook(turn * 7, 90 * math.sin(turn / 30))
      local at = rig:update(0.1).position
      assert.is_true(at.x < 0.1001 and at.z < 1.8001 and at.y < 1.6001 and at.y > 0.1999)
      longest = math.max(longest, rig.length)
    end
    assert.is_true(longest > 2)
  end)

  it("passes through sensors and characters to the wall behind", function()
    sim:spawn({ position = vector(0, 0, 1) })
    addWall(true)
    assertAt(0, 1.65, 4, cc.Camera.thirdPerson(hero):update(0).position)
    world:remove("wall")
    addWall()
    assertAt(0, 1.65, 1.8, cc.Camera.thirdPerson(hero):update(0).position)
  end)

  it("passes through what its mask or the character leaves out", function()
    addWall()
    assertAt(0, 1.65, 4, cc.Camera.thirdPerson(hero, { mask = 2 }):update(0).position)
    hero:setTuning({ ignore = { wall = true } })
    assertAt(0, 1.65, 4, cc.Camera.thirdPerson(hero):update(0).position)
  end)

  it("passes through what the character's mode does", function()
    addWall()
    hero.sim:addMode({ name = "phasing", filter = { ignore = { wall = true } }, update = function() end })
    hero:setMode("phasing")
    assertAt(0, 1.65, 4, cc.Camera.thirdPerson(hero):update(0).position)
  end)

  it("passes through a one-way body", function()
    world:add(Bodies.block("shelf", { -5, 1, 1 }, { 5, 2, 3 }, { oneWay = true }))
    assertAt(0, 1.65, 4, cc.Camera.thirdPerson(hero):update(0).position)
  end)

  it("takes no root motion for a teleport", function()
    local rig = cc.Camera.thirdPerson(hero, { followLag = 0.2 })
    rig:update(0)
    hero:move(vector(1.5, 0, 0))
    hero.sim:tick()
    assert.near(1.5 * (1 - 12 * (1 - math.exp(-1 / 12))), rig:update(1 / 60).position.x, 1e-6)
  end)

  it("cuts across a teleport", function()
    addWall()
    local rig = cc.Camera.thirdPerson(hero)
    rig:update(0)
    hero:teleport(vector(20, 0, 0))
    assertAt(20, 1.65, 4, rig:update(1 / 60).position)
  end)

  describe("with a follow lag", function()
    local function play(rig, seconds, rate)
      local view
      for _ = 1, seconds * rate do
        rig.character.sim:advance(1 / rate)
        view = rig:update(1 / rate)
      end
      return view.position
    end

    local function trailing(character, lag)
      character.input:setMove(1, 0)
      character.sim:advance(0.1)
      local rig = cc.Camera.thirdPerson(character, { followLag = lag })
      rig:update(0)
      return rig
    end

    it("trails alike at any frame rate, and catches up", function()
      for _, rate in ipairs({ 10, 60, 500 }) do
        local walker = Character.among({ Bodies.floor() })
        local rig = trailing(walker, 0.25)
        local at = play(rig, 0.5, rate)
        assertAt(walker:renderPosition().x - (1 - math.exp(-2)), 1.65, 4, at)
        walker.input:setMove(0, 0)
        at = play(rig, 3, rate)
        assertAt(walker.position.x, 1.65, 4, at)
      end
    end)

    it("trails under another up", function()
      local walker = Character.amongZUp({ Bodies.floor() })
      local at = play(trailing(walker, 0.1), 1, 60)
      assertAt(walker:renderPosition().x - 0.4, -4, 1.65, at)
    end)

    it("trails by half its distance at most", function()
      local at = play(trailing(hero, 5), 2, 60)
      assertAt(hero:renderPosition().x - 2, 1.65, 4, at)
    end)

    it("does not trail across a teleport, however short", function()
      local rig = trailing(hero, 0.25)
      play(rig, 1, 60)
      hero:teleport(vector(hero.position.x + 0.2, 0, 0), nil, { keepVelocity = true })
      assertAt(hero.position.x, 1.65, 4, rig:update(1 / 60).position)
    end)

    it("keeps its trail across a rollback", function()
      local rig = trailing(hero, 0.25)
      local before = play(rig, 1, 60).x
      local snapshot = sim:snapshot()
      sim:resimulate(5)
      sim:restore(snapshot)
      assert.is.near(before, rig:update(0).position.x, 0.07)
    end)

    it("never has a wall between it and the character", function()
      world:add(Bodies.block("screen", { -9, 0, 1 }, { 3, 5, 1.2 }))
      local rig = trailing(hero, 0.5)
      for _ = 1, 120 do
        local at, eye = play(rig, 1 / 64, 64), hero:eyePosition()
        local way = vector(at.x - eye.x, at.y - eye.y, at.z - eye.z)
        assert.is_nil(world:raycast(eye, way, rig.length, { ignore = { [hero.id] = true } }))
      end
      assert.is_true(rig.length > 3)
    end)
  end)

  it("zooms within its limits", function()
    local rig = cc.Camera.thirdPerson(hero, { easing = 0, maxDistance = 6 })
    rig:zoom(100)
    assertAt(0, 1.65, 6, rig:update(0).position)
    rig:zoom(-100)
    assertAt(0, 1.65, 1, rig:update(0).position)
  end)

  it("makes no garbage in the open", function()
    for _, make in pairs(cc.Camera) do
      local rig = make(hero)
      local made = Garbage.perCall(function()
        rig:update(0.01)
      end, 1, 1000)
      assert.are.equal(0, made)
    end
  end)

  it("refuses bad input by name", function()
    for message, options in pairs({
      ['did you mean "distance"'] = { distnce = 1 },
      ["options.radius: expected a number from 0.01 to 100, got 0"] = { radius = 0 },
      ["options.distance: expected a number from 0 to 2, got 3"] = { distance = 3, maxDistance = 2 },
      ["options.followLag: expected a number from 0 to 100, got -1"] = { followLag = -1 },
      ["options.mask: expected a whole number"] = { mask = 0.5 },
    }) do
      Character.refuses(function()
        cc.Camera.thirdPerson(hero, options)
      end, message)
    end
    Character.refuses(function()
      cc.Camera.firstPerson(sim)
    end, "character: expected a character")
    Character.refuses(function()
      cc.Camera.thirdPerson(hero):update(0 / 0)
    end, "frameSeconds: expected a finite number, got nan")
  end)
end)
