local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Crowd = require("characterController.crowd")
local Expect = require("spec.fixtures.expect")
local Layout = require("spec.fixtures.layout")
local Random = require("spec.fuzz.random")
local Recording = require("characterController.recording")
local Space = require("spec.fixtures.space")
local Tables = require("spec.fixtures.tables")
local Tuning = require("characterController.tuning")
local Velocity = require("characterController.movement.velocity")
local Worlds = require("spec.fixtures.worlds")

local block, vector = Bodies.block, Space.vector

--- A scene whose hero keeps to x = 0, so that forward is along the plane. Every tick checks that it does.
local function sideOn(lay, bodies, tuning, position)
  local scene = lay(bodies, { tuning = tuning, position = position })
  scene.hero:setTuning({ plane = { normal = scene:vector(1, 0, 0), point = scene:vector(0, 3, 4) } })
  scene.sim:afterTick(function()
    Expect.near("x", scene:feet().x, 0, 1e-5)
    Expect.near("the speed across", scene:velocity().x, 0, 1e-5)
  end)
  return scene
end

--- A block whose near face crosses the plane at z = -2, turned by `degrees`.
local function slanted(id, height, degrees, fields)
  local turn = Space.rotation("y", degrees)
  local centre = vector(0, height / 2, -2) + turn:apply(vector(0, 0, -3))
  return Bodies.box(id, vector(12, height, 6), centre, Tables.with({ rotation = turn }, fields))
end

Layout.inEachForm(describe, "a character in a plane", function(lay)
  it("is stopped by a slanted wall, whether it walks, is knocked back or is moved by a layer", function()
    local scene = sideOn(lay, { Bodies.floor(), slanted("wall", 4, 40) })
    local hero, touching = scene.hero, -2 + 0.3 / Space.cos(40)
    hero.input:setMove(0.5, 0.8)
    scene:wait(1)
    assert.is_true(hero.state.blocked)
    hero.input:setMove(0, 0)
    hero:addVelocity(scene:vector(6, 0, -9))
    scene:wait(0.1)
    Expect.near("speed", scene:velocity():length(), 0, 1e-5)
    hero:addMove({ displacement = scene:vector(2, 0, -3), duration = 0.3 })
    scene:wait(0.5)
    Expect.near("z", scene:feet().z, touching, 0.001)
  end)

  it("takes from a belt, a platform and a launch only what lies in the plane", function()
    local belt = sideOn(lay, {})
    belt:add(Bodies.floor(100, { surface = { conveyor = belt:vector(3, 0, -2) } }))
    Expect.near("z on a belt", belt:wait(1):feet().z, -2, 0.11)
    local deck = sideOn(lay, { Bodies.floor(100, { motion = "kinematic" }) })
    deck.world:setVelocity("floor", deck:vector(3, 0, -2))
    Expect.near("z on a deck", deck:wait(1):feet().z, -2, 0.11)
    deck.hero:launch(deck:vector(5, 6, -1))
    Expect.near("z after a flight", deck:wait(1):feet().z, -4.6, 0.25)
  end)

  it("is pushed along the plane by a slanted wall, slow or fast", function()
    for _, speed in ipairs({ 2, 20 }) do
      local scene = sideOn(lay, { Bodies.floor(), slanted("ram", 3, 35, { motion = "kinematic" }) })
      scene.world:setVelocity("ram", scene:vector(0, 0, speed))
      Expect.near("z", scene:wait(10 / speed):feet().z, 8 + 0.3 / Space.cos(35), 0.02)
      assert.is_falsy(scene.hero.state.crushed)
    end
  end)

  it("is crushed, and not pushed out, by what comes from the side", function()
    local scene = sideOn(lay, { Bodies.floor(), block("ram", { 1, 0, -5 }, { 3, 4, 5 }, { motion = "kinematic" }) })
    scene.world:setVelocity("ram", scene:vector(-2, 0, 0))
    assert.is_truthy(scene:wait(0.5).hero.state.crushed)
  end)

  it("is stopped by another character, and parts from one within the plane", function()
    local scene = sideOn(lay, { Bodies.floor() })
    local tuning = { up = scene:vector(0, 1, 0), plane = { normal = scene:vector(1, 0, 0) } }
    local other = scene.sim:spawn({ position = scene:vector(2, 0, 0), tuning = tuning })
    scene:wait(0.5)
    local there = scene:seen(other.position)
    Expect.near("its x", there.x, 0, 1e-5)
    Expect.atLeast("the gap", math.abs(there.z - scene:feet().z), 0.599)
    scene.hero.input:setMove(0, there.z < 0 and 1 or -1)
    Expect.atMost("the way past", scene:wait(1):feet().z / there.z, 1)
  end)

  it("mantles onto a slanted ledge", function()
    local scene = sideOn(lay, { Bodies.floor(), slanted("ledge", 1, 40) }, { mantle = {} })
    scene.hero.input:setMove(0.3, 1)
    scene:wait(1).hero.input:press("traverse")
    scene:wait(0.05).hero.input:setMove(0, 0)
    assert.equal("mantling", scene.hero.mode)
    Expect.near("y", scene:wait(1):feet().y, 1, 0.002)
  end)

  it("climbs a slanted ladder to its top", function()
    local ladder = Bodies.sensor("ladder", { -1, 0, -2.2 }, { 1, 3, -1.2 }, { climb = true })
    local scene = sideOn(lay, { Bodies.floor(), slanted("tower", 3, 25), ladder }, { climb = {} })
    scene.hero.input:setMove(0, 1)
    Expect.near("y", scene:wait(2.6):feet().y, 3, 0.002)
  end)

  it("climbs a ladder on a wall behind the plane", function()
    local ladder = Bodies.sensor("ladder", { -0.5, 0, -0.5 }, { 0.5, 3, 0.5 }, { climb = true })
    local scene = sideOn(lay, { Bodies.floor(), block("wall", { 0.5, 0, -9 }, { 3, 3, 9 }), ladder }, { climb = {} })
    Expect.near("y", scene:move(1, 0):wait(2):feet().y, 3, 0.15)
    assert.equal("climbing", scene.hero.mode)
  end)

  it("swims out onto a slanted bank", function()
    local pool = Bodies.sensor("pool", { -9, 0, -9 }, { 9, 3, 9 }, { swim = true })
    local scene = sideOn(lay, { Bodies.floor(), slanted("bank", 3.3, 30), pool }, { swim = {} }, vector(0, 1.6, 0))
    scene:move(0.3, 1):waitFor(function()
      return scene.hero.support == "bank" and scene.hero.mode == "grounded"
    end)
    Expect.near("y", scene:wait(0.3):feet().y, 3.3, 0.002)
  end)

  it("kicks off a slanted wall at its whole speed, and not off a backdrop", function()
    for wall, speed in pairs({ [slanted("wall", 9, 40)] = 5, [block("wall", { 0.35, 0, -9 }, { 1, 9, 9 })] = 0 }) do
      local scene = sideOn(lay, { wall }, { wallKick = {} }, vector(0, 4, -1.55))
      scene:wait(0.05).hero.input:press("jump")
      Expect.near("the speed away", scene:wait(0.05):velocity().z, speed, 1e-4)
    end
  end)

  it("dashes its whole length, however the stick leans", function()
    local scene = sideOn(lay, { Bodies.floor() }, { dash = {}, walkSpeed = 0 })
    scene.hero.input:setMove(1, 0.5)
    scene.hero.input:press("dash")
    Expect.near("z", scene:wait(0.5):feet().z, -2.8, 0.001)
  end)

  it("keeps to it, and out of the level, in random play among things that move", function()
    for seed = 1, tonumber(os.getenv("SOAK_SEEDS") or 2) do
      local random, bodies = Random.new(seed), { Bodies.floor(400) }
      local function any(across, upward, along)
        return vector(random:between(-across, across), random:between(0, upward), random:between(-along, along))
      end
      for i = 1, 24 do
        local turn = Space.rotation("y", random:between(0, 180)) * Space.rotation("z", random:between(0, 90))
        local fields = { rotation = turn, motion = i <= 6 and "kinematic" or nil, oneWay = i % 6 == 0 }
        fields.group = (fields.motion or fields.oneWay) and 2 or 4
        local size = vector(random:between(0.1, 3), random:between(0.1, 3), random:between(0.1, 3))
        bodies[i + 1] = Bodies.box("box" .. i, size, any(1.5, 2, 10), fields)
      end
      local tuning = { dash = {}, mantle = {}, wallKick = {}, airJumps = 1, cornerCorrection = 0.15 }
      local scene = sideOn(lay, bodies, tuning, vector(0, 6, 0))
      local hero, level = scene.hero, { mask = 4, ignore = { floor = true, hero = true }, up = scene:vector(0, 1, 0) }
      scene.sim:afterTick(function()
        local hit = scene.world:overlapCapsule(hero.position, hero.radius, hero.height, level)
        Expect.atMost("the depth with seed " .. seed, hit and hit.distance or 0, 0.011)
      end)
      for _ = 1, 60 do
        local id, action =
          "box" .. math.ceil(random:between(0, 6)), random:pick({ "jump", "dash", "traverse", "crouch" })
        scene.world:setVelocity(id, scene.turn:apply(any(1, 0, 3)), any(40, 40, 40))
        hero:addVelocity(scene.turn:apply(random:chance(0.2) and any(9, 3, 9) or Space.ZERO))
        scene:move(random:between(-1, 1), random:between(-1, 1) + scene:feet().z / 10)
        scene:press(action):wait(0.2):release(action)
      end
    end
  end)

  describe("that follows a curve", function()
    local RADIUS = 3

    --- Before each tick the plane is the tangent of a circle about the origin.
    local function onCircle(tuning)
      local scene = lay({ Bodies.floor() }, { tuning = tuning, position = vector(RADIUS, 0, 0) })
      scene.sim:beforeTick(function()
        local feet = scene:feet()
        local out = vector(feet.x, 0, feet.z):unit()
        local normal = scene:vector(out.x, 0, out.z)
        scene.hero:setTuning({ plane = { normal = normal, point = normal * RADIUS } })
      end)
      return scene
    end

    it("keeps the speed of a launch, and of knockback", function()
      local scene = onCircle({ externalDamping = 0 })
      scene:wait(0.1).hero:launch(scene:vector(0, 15, -8))
      Expect.near("speed", scene:wait(1.4):velocity():horizontalLength(), 8, 1e-4)
      Expect.near("radius", scene:feet():horizontalLength(), RADIUS, (8 * scene.sim.dt) ^ 2 / RADIUS)
      scene = onCircle({ externalDamping = 0 })
      scene:wait(0.1).hero:addVelocity(scene:vector(0, 0, -8))
      Expect.near("speed", scene:wait(3):velocity():horizontalLength(), 8, 1e-4)
    end)

    it("takes steps at its whole speed, and mantles", function()
      local scene = onCircle({ mantle = {}, facing = "move" })
      scene:add(block("step", { -9, 0, -9 }, { 9, 0.25, -1 }))
      scene:add(block("ledge", { -9, 0, -9 }, { -1, 1.25, 0 }))
      scene.sim:beforeTick(function()
        local out = scene:feet():unit()
        scene:move(out.z, out.x)
      end)
      Expect.near("speed", scene:wait(0.8):velocity():length(), 4, 0.05)
      scene:waitFor("blocked"):press("traverse"):waitFor(function()
        return scene.hero.mode == "grounded" and scene.hero.support == "ledge"
      end)
      Expect.near("y", scene:feet().y, 1.25, 0.002)
    end)

    it("is replayed from a recording, with no script to move the plane", function()
      local scene = onCircle({ airControlFactor = 0 })
      local recorder = Recording.record(scene.sim)
      scene:wait(0.1).hero:launch(scene:vector(0, 9, -8))
      scene:wait(0.8)
      assert.is_nil(recorder:stop():replay().difference)
    end)

    it("runs the same after a rollback", function()
      local scene = onCircle({ airControlFactor = 0 })
      scene:wait(0.1).hero:launch(scene:vector(0, 9, -8))
      scene:wait(0.3):rollsBack(1)
    end)
  end)
end)

describe("a plane", function()
  local ACROSS = { normal = vector(0, 0, 1), point = vector(0, 0, 2) }

  it("that is not upright is refused, and changes nothing", function()
    local hero = Character.among({ Bodies.floor() }, { tuning = { plane = ACROSS } })
    hero:setTuning({ plane = ACROSS })
    local before = hero.sim:snapshot()
    for text, changes in pairs({
      ["plane.normal: expected an upright plane"] = { plane = { normal = vector(0, 1, 1), point = Space.ZERO } },
      ["leans by 90 degrees"] = { up = vector(0, 0, 1) },
      ["plane.normal: expected a vector with a length"] = { plane = { normal = Space.ZERO } },
      ["plane.point.x"] = { plane = { point = vector(0 / 0, 0, 0) } },
      ["plane.nromal"] = { plane = { nromal = ACROSS.normal } },
    }) do
      Character.refuses(function()
        hero:setTuning(changes)
      end, text)
    end
    assert.equal(before, hero.sim:snapshot())
    Character.refuses(function()
      hero.sim:spawn({ tuning = { plane = { point = Space.ZERO } } })
    end, "plane.normal")
  end)

  it("is checked by the resolver too", function()
    local state = { world = Worlds.of({}) }
    for text, plane in pairs({
      ["config.plane.normal: expected an upright plane"] = { normal = vector(0, 1, 0) },
      ["config.plane.normal: expected a vector with a length"] = { normal = Space.ZERO },
      ["config.plane.point.x"] = { normal = ACROSS.normal, point = vector(1e9, 0, 0) },
      ["config.plane: expected a table"] = 3,
    }) do
      Character.refuses(function()
        Velocity.resolve(Space.ZERO, Space.ZERO, Space.ZERO, { plane = plane }, state, 0.1)
      end, text)
    end
  end)

  it("can be moved, turned with up, and taken away", function()
    local hero = Character.among({}, { tuning = { plane = ACROSS, gravity = 0 } })
    for z = 3, 5 do
      hero:setTuning({ plane = { point = vector(0, 0, z) } })
      hero.sim:tick()
      assert.same({ z, z, 1 }, { hero.position.z, hero.tuning.plane.point.z, hero.tuning.plane.normal.z })
    end
    hero:setTuning({ plane = { point = Tuning.unset } })
    assert.equal(2, hero.tuning.plane.point.z)
    hero:setTuning({ up = vector(0, 0, 1), plane = { normal = vector(0, 1, 0), point = vector(0, 1, 0) } })
    hero.sim:tick()
    Expect.near("y", hero.position.y, 1, 1e-9)
    hero:setTuning({ plane = false })
    assert.is_nil(hero.tuning.plane)
  end)

  it("holds the members of a crowd, who line up in it", function()
    local crowd = Crowd.new({ world = Worlds.of({ Bodies.floor() }), config = { plane = ACROSS }, blocking = true })
    for i = 1, 6 do
      crowd:setMoveInput(crowd:add(i % 2, 0, i), 0.5, 0, 3)
    end
    for _ = 1, 120 do
      crowd:step(1 / 60)
    end
    local places = {}
    for i = 1, 6 do
      local x, y, z = crowd:getPosition(i)
      Expect.vector(vector(x, y, z), { y = 0, z = 2 })
      places[i] = x
    end
    table.sort(places)
    for i = 2, 6 do
      Expect.atLeast("the gap", places[i] - places[i - 1], 0.59)
    end
  end)
end)
