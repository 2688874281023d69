local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Layout = require("spec.fixtures.layout")
local Probe = require("characterController.movement.probe")
local Recordings = require("spec.fixtures.recordings")
local Space = require("spec.fixtures.space")
local Tables = require("spec.fixtures.tables")
local cc = require("characterController")

local vector = Space.vector
local MOVING = { motion = "kinematic" }

local function shelf(id, top, fields, thickness)
  return Bodies.block(id, { -4, top - (thickness or 0.2), -4 }, { 4, top, 4 }, Tables.with({ oneWay = true }, fields))
end

local function ramp(degrees, fields)
  local body = Bodies.box("ramp", vector(8, 0.2, 40), vector(0, 0, 0), { oneWay = true })
  body.rotation = Space.rotation("x", degrees)
  body.position = body.rotation:apply(vector(0, -0.1, 0))
  return Tables.with(body, fields)
end

--- Level sheets at these heights in one mesh, wound alternately.
local function storeys(...)
  local body = { id = "storeys", shape = "mesh", oneWay = true, vertices = {}, indices = {} }
  for storey, y in ipairs({ ... }) do
    for _, value in ipairs({ -4, y, -4, 4, y, -4, 4, y, 4, -4, y, 4 }) do
      table.insert(body.vertices, value)
    end
    for _, corner in ipairs(storey % 2 == 0 and { 1, 2, 3, 1, 3, 4 } or { 3, 2, 1, 4, 3, 1 }) do
      table.insert(body.indices, 4 * (storey - 1) + corner)
    end
  end
  return body
end

--- A slab as a mesh, less the faces whose corners all have one of the given values along an axis.
local function openSlab(axis, missing, flipped)
  local body = Bodies.toMesh(shelf("shelf", 1, nil, 0.5))
  local all, vertices = body.indices, body.vertices
  local function side(index)
    return vertices[3 * (all[index] - 1) + axis] > 0 and 1 or -1
  end
  body.indices = {}
  for i = 1, #all, 3 do
    if not (missing[side(i)] and side(i) == side(i + 1) and side(i) == side(i + 2)) then
      for _, corner in ipairs(flipped and { 2, 1, 0 } or { 0, 1, 2 }) do
        table.insert(body.indices, all[i + corner])
      end
    end
  end
  return body
end

--- One strip, 8 m wide, through points { y, z }.
local function strip(points)
  local body = { id = "strip", shape = "mesh", oneWay = true, vertices = {}, indices = {} }
  for i, point in ipairs(points) do
    for _, value in ipairs({ -4, point[1], point[2], 4, point[1], point[2] }) do
      table.insert(body.vertices, value)
    end
    for _, corner in ipairs(i > 1 and { -3, -2, 0, -3, 0, -1 } or {}) do
      table.insert(body.indices, 2 * i + corner)
    end
  end
  return body
end

--- Each has its top at y = 1 over the origin.
local SHAPES = {
  box = function()
    return shelf("shelf", 1)
  end,
  ["thick box"] = function()
    return shelf("shelf", 1, nil, 3)
  end,
  ["closed mesh"] = function()
    return Bodies.toMesh(shelf("shelf", 1, nil, 0.5))
  end,
  ["mesh with a side missing"] = function()
    return openSlab(1, { [1] = true })
  end,
  ["mesh with open ends, wound inward"] = function()
    return openSlab(3, { [1] = true, [-1] = true }, true)
  end,
  hull = function()
    return Tables.with(Bodies.toMesh(shelf("shelf", 1)), { shape = "hull" })
  end,
  sheet = function()
    return Tables.with(storeys(1), { id = "shelf" })
  end,
  cylinder = function()
    return { id = "shelf", shape = "cylinder", radius = 4, height = 0.2, position = vector(0, 0.9, 0), oneWay = true }
  end,
  heightfield = function()
    return { id = "shelf", shape = "heightfield", heights = { 1, 1, 1, 1 }, columns = 2, cellSize = 8, oneWay = true }
  end,
}

local function shaped(name)
  local body = SHAPES[name]()
  body.indices = name ~= "hull" and body.indices or nil
  return body
end

local function leap(run, height)
  run.hero:launch(run:vector(0, math.sqrt(40 * height), 0))
  return run
end

local function standsOn(run, id, y)
  assert.equal(id, run.hero.support)
  assert.is_true(run.hero.grounded)
  Expect.near("height", run:feet().y, y, 0.001)
end

local function metNothing(run)
  for _, name in ipairs({ "bonked", "blocked", "crushed", "stepped" }) do
    assert.same({ name, 0 }, { name, #run.events[name] })
  end
end

local function setVelocity(run, id, x, y, z)
  run.world:setVelocity(id, run:vector(x, y, z))
end

Layout.inEachForm(describe, "a one-way body", function(lay)
  for name in pairs(SHAPES) do
    it("lets a jump up through a " .. name .. ", holds it, and lets it drop", function()
      local run = leap(lay({ Bodies.floor(), shaped(name) }), 1.5):waitFor("landed")
      standsOn(run, "shelf", 1)
      Expect.near("peak", run.peak, 1.5, 0.002)
      standsOn(run:move(0.3, 1):wait(0.4):move(0, 0), "shelf", 1)
      assert.is_true(run.hero:dropThrough())
      standsOn(run:waitFor("landed"), "floor", 0)
      metNothing(run)
    end)

    it("lets a jump that falls short drop back out of a " .. name, function()
      for _, height in ipairs({ 0.6, 0.85, 0.95, 0.997 }) do
        for _, x in ipairs({ 0, 0.15, 0.3 }) do
          local run = leap(lay({ Bodies.floor(), shaped(name) }, { position = vector(x, 0, 0) }), height)
          standsOn(run:waitFor("landed"), "floor", 0)
          Expect.vector(run:feet(), { x = x, z = 0 })
          Expect.near("peak", run.peak, height, 0.002)
        end
      end
    end)
  end

  it("catches feet that are over it for less than a tick", function()
    for height = 0.5, 0.7, 0.02 do
      standsOn(leap(lay({ Bodies.floor(), shelf("shelf", height) }), height + 0.001):waitFor("landed"), "shelf", height)
    end
  end)

  it("stops a fall of any speed", function()
    local run = lay({ storeys(0, -1) }, { position = vector(0, 30, 0), tuning = { maxFallSpeed = 1000 } })
    run.hero:launch(run:vector(0, -900, 0))
    standsOn(run:waitFor("landed"), "storeys", 0)
  end)

  it("is walked through from the side at any height", function()
    local unhindered = lay({ Bodies.floor() }, { position = vector(0, 0, 5) }):move(0, 1):wait(3):feet()
    for _, top in ipairs({ 0.04, 0.1, 0.2, 0.3, 1, 1.9 }) do
      local run = lay({ Bodies.floor(), Bodies.toMesh(shelf("shelf", top)) }, { position = vector(0, 0, 5) })
      Expect.vector(run:move(0, 1):wait(3):feet(), unhindered, 0.001)
      Expect.atMost("peak", run.peak, 0.001)
      assert.equal(1, #run.events.touched)
    end
  end)

  it("is walked onto from a ledge, across a gap or a seam", function()
    for _, case in ipairs({ { 0, 0 }, { 0.3, 0 }, { 0, 0.01 }, { 0, -0.1 } }) do
      local ledge = Bodies.block("ledge", { -4, -1, 4 + case[1] }, { 4, 0, 9 })
      local run = lay({ ledge, shelf("shelf", case[2]) }, { position = vector(0, 0, 5) })
      standsOn(run:move(0, 1):wait(1), "shelf", case[2])
      assert.equal(0, #run.events.landed)
    end
  end)

  it("is walked onto across a gap from the foot of a ramp", function()
    local slope = ramp(30, { oneWay = false })
    slope.position = slope.position + slope.rotation:apply(vector(0, 0, -20))
    local bridge = Bodies.block("bridge", { -4, -0.2, 0.4 }, { 4, 0, 9 }, { oneWay = true })
    local run = lay({ slope, bridge }, { position = vector(0, 0.7, -1), tuning = { walkSpeed = 1 } })
    standsOn(run:waitFor("landed"):move(0, -1):wait(3), "bridge", 0)
  end)

  it("holds a foot on its edge, which can walk back", function()
    local run = lay({ shelf("shelf", 0) }, { position = vector(0, 1, 4.2) }):waitFor("landed"):wait(0.5)
    standsOn(run:move(0, 1):wait(0.5), "shelf", 0)
  end)

  it("holds a foot on its edge while that is in a lower top", function()
    local run = lay({ shelf("shelf", 0) }, { position = vector(0, 1, 4.2) }):waitFor("landed")
    run:add(Bodies.block("mat", { -4, -1, 0 }, { 4, -0.04, 9 }, { oneWay = true }))
    assert.equal("shelf", run:move(1, 0):wait(0.5).hero.support)
    assert.equal(1, #run.events.landed)
  end)

  it("lets a walker through a steep top that it touches as a tick begins", function()
    local touching = 0.3 * math.tan(math.rad(30))
    for offset = -0.0005, 0.0005, 0.00025 do
      local run = lay({ Bodies.floor(), ramp(60) }, { position = vector(0, 0, touching + offset) })
      Expect.vector(run:move(0, 1):wait(0.5):feet(), { y = 0, z = touching + offset - 2 }, 0.002)
      metNothing(run)
    end
  end)

  it("is a ramp from its foot, and nothing from behind", function()
    local up = lay({ Bodies.floor(), ramp(30) }, { position = vector(0, 0, 2) }):move(0, 1):wait(1.5)
    assert.equal("ramp", up.hero.support)
    assert.equal(0, #up.events.landed)
    local under = lay({ Bodies.floor(), ramp(30) }, { position = vector(0, 0, -4) }):move(0, -1):wait(2)
    Expect.atLeast("z", under:feet().z, 2)
    Expect.atMost("peak", under.peak, 0.001)
  end)

  it("holds feet that are put on its slope", function()
    local run = lay({ ramp(35) })
    assert.is_true(run.hero.grounded)
    assert.equal("ramp", run:wait(0.5).hero.support)
  end)

  it("is slid down where it is steep", function()
    local run = lay({ ramp(60) }, { position = vector(0, 1, 0) }):wait(0.8)
    assert.is_true(run.hero.ground._sliding)
    assert.is_true(run.hero:dropThrough())
    assert.is_nil(run:wait(0.5).hero.support)
  end)

  it("is walked on where it is rough", function()
    local field = { id = "field", shape = "heightfield", heights = {}, columns = 81, cellSize = 0.15, oneWay = true }
    for i = 1, 81 * 81 do
      field.heights[i] = 0.04 * math.sin(i * i)
    end
    local run = lay({ field }, { position = vector(0, 0.5, 5) }):waitFor("landed"):move(0.3, 1):wait(1.8)
    assert.equal("field", run.hero.support)
    Expect.atMost("z", run:feet().z, 0)
  end)

  it("gives the storeys of one mesh one at a time", function()
    local run = leap(lay({ storeys(0, 0.1, 1, 2) }), 1.5):waitFor("landed")
    standsOn(run, "storeys", 1)
    for _, y in ipairs({ 0.1, 0 }) do
      assert.is_true(run.hero:dropThrough())
      standsOn(run:waitFor("landed"):move(1, 0):wait(0.2):move(0, 0), "storeys", y)
    end
  end)

  it("holds on each flight of a strip that folds back over itself", function()
    local run = lay({ strip({ { 0, 4 }, { 1, -4 }, { 2, 4 } }) }, { position = vector(0, 2, 0) }):waitFor("landed")
    Expect.near("upper flight", run:feet().y, 1.5, 0.01)
    assert.is_true(run.hero:dropThrough())
    Expect.near("lower flight", run:waitFor("landed"):feet().y, 0.5, 0.01)
  end)

  it("does not lift a jumper that grazes its edge in a lift", function()
    for _, speed in ipairs({ 0, 2 }) do
      local run = lay({ Bodies.floor(20, MOVING), shelf("shelf", 1, MOVING) }, { position = vector(0, 0, 4.6994) })
      setVelocity(run, "floor", 0, speed, 0)
      setVelocity(run, "shelf", 0, speed, 0)
      -- After 0.2 s the foot just touches the edge, 12 mm under its centre.
      run:tick().hero:launch(run:vector(0, 5.56, -2))
      local height = run:wait(0.3):feet().y - speed * run.sim.ticks * run.sim.dt
      Expect.near("height", height, 5.56 * 0.3 - 10 * 0.3 ^ 2, 0.001)
    end
  end)

  it("is dropped through while it sinks by more than a radius a tick", function()
    local run = lay({ shelf("lift", 0, MOVING) }, { tuning = { maxFallSpeed = 1000 } }):tick()
    setVelocity(run, "lift", 0, -0.5 * run.sim.tickRate, 0)
    assert.is_true(run:wait(0.2).hero:dropThrough())
    assert.is_nil(run:wait(1).hero.support)
    Expect.atMost("height over it", run:feet().y - run:seen(run.world:getTransform("lift")).y, -5)
  end)

  it("is no ceiling for standing up, the eyes or the probes", function()
    local run = lay({ Bodies.floor() }):press("crouch"):wait(0.3)
    run:add(shelf("shelf", 1.5))
    local hero = run:release("crouch"):wait(1.5).hero
    assert.is_false(hero.crouching)
    Expect.near("eyes", run:seen(hero:eyePosition()).y, hero.tuning.eyeHeight, 0.002)
    assert.is_nil(Probe.ceiling(hero, 5))
    assert.is_nil(Probe.overlap(hero, hero.position))
    assert.is_nil(Probe.ray(hero, run:vector(0, 0.5, 0), vector(0, 1, 0), 5))
    assert.is_nil(Probe.sweep(hero, run:vector(0, 0, 6), vector(0, 0, -1), 12))
    assert.equal("shelf", Probe.ray(hero, run:vector(0, 3, 0), vector(0, -1, 0), 5).id)
    assert.equal("shelf", Probe.sweep(hero, run:vector(0, 6, 0), vector(0, -1, 0), 9).id)
    assert.equal("shelf", Probe.ground(hero, run:vector(0, 3, 0)).id)
  end)

  it("is no wall to mantle or to kick", function()
    local tuning = { mantle = {}, wallKick = {} }
    local run = lay({ Bodies.floor(), shelf("block", 2, nil, 2) }, { position = vector(0, 0, 5), tuning = tuning })
    run:move(0, 1)
    for _ = 1, 10 do
      assert.is_nil(Probe.wall(run.hero, { x = 0, z = -1 }, 1))
      run:press("jump"):wait(0.1):release("jump"):wait(0.05)
      assert.is_not.equal("mantling", run.hero.mode)
    end
    Expect.atMost("z", run:feet().z, 2)
  end)

  describe("that moves", function()
    it("carries its rider", function()
      for _, rise in ipairs({ 3, -3, 25 }) do
        local run = lay({ shelf("lift", 0, MOVING) })
        setVelocity(run, "lift", 2, rise, 0)
        standsOn(run:wait(1), "lift", rise)
        Expect.near("x", run:feet().x, 2, 0.001)
      end
    end)

    it("keeps its rider as it tilts", function()
      local run = lay({ shelf("lift", 0, MOVING) }, { position = vector(0, 0, -2) })
      run.world:setVelocity("lift", Space.ZERO, run:vector(30, 0, 0))
      assert.equal("lift", run:wait(1).hero.support)
      assert.equal(0, #run.events.landed)
    end)

    it("keeps its rider when it is teleported up a little", function()
      local run = lay({ shelf("lift", 0) })
      run.world:setTransform("lift", run:vector(0, -0.05, 0), run.turn)
      standsOn(run:wait(0.2), "lift", 0.05)
    end)

    it("picks up the feet that it reaches from below", function()
      for _, speed in ipairs({ 0.5, 5, 100 }) do
        for _, start in ipairs({ 0, 0.3 }) do
          local run = lay({ Bodies.floor(), shelf("lift", -0.2, MOVING) }, { position = vector(0, start, 0) })
          setVelocity(run, "lift", 0, speed, 0)
          standsOn(run:wait(1), "lift", speed - 0.2)
        end
      end
    end)

    it("passes a body from above, from the side and on its way up from the knees", function()
      for _, case in ipairs({ { 2.5, 0, -3 }, { 2.5, 0, -60 }, { 0.1, 0, 2 }, { 0.1, 6, 0 }, { 1, 60, 0 } }) do
        local lift = shelf("lift", case[1], MOVING)
        lift.position.x = case[2] > 0 and -5 or 0
        local run = lay({ Bodies.floor(), lift })
        setVelocity(run, "lift", case[2], case[3], 0)
        Expect.vector(run:wait(2):feet(), Space.ZERO)
        Expect.atMost("peak", run.peak, 0.001)
        metNothing(run)
      end
    end)

    it("leaves its rider behind under a ceiling", function()
      local run = lay(
        { Bodies.floor(), Bodies.block("roof", { -5, 3, -5 }, { 5, 4, 5 }), shelf("lift", 0.1, MOVING) },
        {
          position = vector(0, 0.1, 0),
        }
      )
      setVelocity(run, "lift", 0, 1, 0)
      standsOn(run:wait(3), "floor", 0)
      assert.equal(0, #run.events.crushed)
    end)

    it("lets a solid lift take its rider up through it, and takes the rider off on the way down", function()
      local run = lay({ shelf("lift", 0, { motion = "kinematic", oneWay = false }), shelf("shelf", 2) })
      setVelocity(run, "lift", 0, 3, 0)
      standsOn(run:wait(1), "lift", 3)
      setVelocity(run, "lift", 0, -3, 0)
      standsOn(run:wait(1), "shelf", 2)
    end)

    it("is stood on when it is loose, and is never pushed", function()
      local run = lay({ Bodies.floor(), shelf("raft", 0.5, { motion = "dynamic", mass = 20 }, 0.5) }, {
        position = vector(0, 0, 5),
      })
      run:move(0, 1):wait(0.8):move(0, 0):wait(0.5)
      Expect.vector(run:seen((run.world:getTransform("raft"))), { x = 0, z = 0 }, 0.005)
      assert.equal("raft", leap(run, 1):wait(2).hero.support)
    end)
  end)
end)

Layout.inEachForm(describe, "dropThrough", function(lay)
  it("does nothing on solid ground, in the air, or where a floor holds the feet too", function()
    for _, bodies in ipairs({ { Bodies.floor() }, {}, { Bodies.floor(), shelf("a", 0), shelf("z", 0) } }) do
      local run = lay(bodies):wait(0.1)
      local before = run.sim:hash()
      assert.is_false(run.hero:dropThrough())
      assert.equal(before, run.sim:hash())
    end
  end)

  it("lands on the next one below, however near", function()
    for _, gap in ipairs({ 0.002, 0.05, 0.3, 2.5 }) do
      local run = lay({ shelf("upper", 0), shelf("lower", -gap) })
      assert.is_true(run.hero:dropThrough())
      standsOn(run:waitFor("landed"):move(1, 0):wait(0.5), "lower", -gap)
    end
  end)

  it("goes through two that abut, standing or running", function()
    for _, right in ipairs({ 0, 1 }) do
      local left = Bodies.block("left", { -9, -0.2, -4 }, { 0, 0, 4 }, { oneWay = true })
      local run = lay({ left, Bodies.block("right", { 0, -0.2, -4 }, { 9, 0, 4 }, { oneWay = true }) }, {
        position = vector(-3 * right, 0, 0),
      })
      run:move(right, 0):waitFor(function()
        return run:feet().x > -0.3
      end)
      assert.is_true(run.hero:dropThrough())
      Expect.atMost("height", run:wait(0.5):feet().y, -2)
    end
  end)

  it("goes through a slope on a run up or down it", function()
    for _, forward in ipairs({ 1, 0, -1 }) do
      local run = lay({ ramp(30) }):move(0, forward):wait(0.5)
      assert.is_true(run.hero:dropThrough())
      run:wait(1)
      assert.equal(0, #run.events.landed)
    end
  end)

  it("goes through one that rises or sinks", function()
    for _, rise in ipairs({ 4, -4 }) do
      local run = lay({ shelf("lift", 0, MOVING) })
      setVelocity(run, "lift", 0, rise, 0)
      assert.is_true(run:wait(0.5).hero:dropThrough())
      run:wait(1)
      assert.equal(0, #run.events.landed)
    end
  end)

  it("works within a plane and under an edge guard", function()
    local run = lay({ Bodies.floor(), shelf("shelf", 1) })
    run.hero:setTuning({ plane = { normal = run:vector(0, 0, 1), point = Space.ZERO }, edgeGuard = "always" })
    standsOn(leap(run, 1.5):waitFor("landed"):move(1, 0):wait(2), "shelf", 1)
    assert.is_true(run.hero:dropThrough())
    standsOn(run:wait(1), "floor", 0)
  end)

  it("leaves no coyote time, and the body solid for the next jump", function()
    local run = lay({ Bodies.floor(), shelf("shelf", 0.8) }, { position = vector(0, 0.8, 0) })
    run.hero:dropThrough()
    run:press("jump"):tick():release("jump"):waitFor("landed")
    assert.equal(0, #run.events.jumped)
    standsOn(leap(run, 1.2):waitFor("landed"), "shelf", 0.8)
  end)

  it("is ended by a teleport", function()
    local run = lay({ shelf("shelf", 0) })
    run.hero:dropThrough()
    run.hero:teleport(run:vector(1, 0, 0))
    standsOn(run:wait(0.2), "shelf", 0)
  end)

  it("rolls back, from before and from within the drop", function()
    local run = lay({ Bodies.floor(), shelf("shelf", 1) }, { position = vector(0, 1, 0) }):tick()
    local before = run.sim:snapshot()
    run.hero:dropThrough()
    standsOn(run:rollsBack(1), "floor", 0)
    run.sim:restore(before)
    run.hero:dropThrough()
    run.sim:restore(before)
    standsOn(run:wait(0.5), "shelf", 1)
  end)

  it("is predicted, and a prediction's own drop changes nothing", function()
    local run = lay({ Bodies.floor(), shelf("shelf", 1) }, { position = vector(0, 1, 0) })
    local function drop(copy)
      copy:dropThrough()
    end
    assert.equal("floor", run.hero:predict(1, drop).landing.id)
    run.hero:predict(run.sim.dt, drop)
    standsOn(run:wait(0.2), "shelf", 1)
    run.hero:dropThrough()
    assert.equal("floor", run.hero:predict(1).landing.id)
    standsOn(run:wait(1), "floor", 0)
  end)
end)

describe("one-way bodies", function()
  it("are recorded and replayed, with a drop", function()
    local sim, hero = Recordings.flat()
    local recorder = cc.Recording.record(sim)
    sim.world:add(shelf("shelf", 0.6))
    hero.input:press("jump")
    Recordings.run(sim, 60)
    assert.is_true(hero:dropThrough())
    Recordings.run(sim, 30)
    Recordings.replayExactly(recorder:stop(), sim)
  end)

  it("do not pull a camera in", function()
    local hero = Character.among({ Bodies.floor(), shelf("shelf", 1.7) })
    local free = Character.among({ Bodies.floor() })
    local view = cc.Camera.thirdPerson(hero):update(0.1)
    Expect.vector(view.position, cc.Camera.thirdPerson(free):update(0.1).position)
  end)
end)
