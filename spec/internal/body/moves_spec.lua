local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Motion = require("characterController.movement.motion")
local PlatformRig = require("spec.fixtures.platform_rig")
local Recordings = require("spec.fixtures.recordings")
local Save = require("characterController.internal.snapshot.save")
local Space = require("spec.fixtures.space")
local Tables = require("spec.fixtures.tables")
local cc = require("characterController")

local everywhere, vector, wait = PlatformRig.everywhere(it), Character.vector, Character.wait

local MM = 1e-3
local STILL = vector(0, 0, 0)
local MIXES = { "add", "replace", "replaceHorizontal" }
local MODELS = {
  {},
  { groundModel = "friction", airModel = "momentum" },
  { groundModel = "friction", airModel = "strafe" },
}

local function onFloor(options)
  return Character.among({ Bodies.floor() }, options)
end

--- The `moveEnded` events as "id reason".
local function endings(hero)
  local list = {}
  hero:on("moveEnded", function(event)
    table.insert(list, ("%d %s"):format(event.id, event.reason))
  end)
  return list
end

describe("a layered move", function()
  for _, rate in ipairs({ 7, 20, 30, 60, 144, 240, 1000 }) do
    it(("covers its displacement and leaves no velocity, at %d Hz"):format(rate), function()
      local sources = {
        displacement = vector(2, 0, -1),
        velocity = vector(2 / 0.37, 0, -1 / 0.37),
        to = vector(2, 0, -1),
        path = { vector(-1, 0, 0), vector(0.5, 0, 3), vector(2, 0, -1) },
      }
      for source, value in pairs(sources) do
        for i, mix in ipairs(MIXES) do
          local hero = onFloor({ tickRate = rate, tuning = MODELS[i] })
          hero:addMove({ [source] = value, duration = 0.37, mix = mix })
          for _ = 1, math.ceil(0.37 * rate) do
            hero.sim:tick()
            assert.is_true(hero.grounded)
          end
          Expect.vector(hero.position, vector(2, 0, -1), MM / 10)
          Expect.vector(hero.velocity, STILL)
          wait(hero, 0.3)
          Expect.vector(hero.position, vector(2, 0, -1), MM / 10)
        end
      end
    end)
  end

  for i, tuning in ipairs(MODELS) do
    everywhere(("adds to a steered jump and changes nothing else, in model %d"):format(i), function(rig)
      rig:floor()
      local plain, layered = rig:spawn(0, 0, -9, Tables.with({}, tuning)), rig:spawn(0, 0, 9, Tables.with({}, tuning))
      for _, hero in ipairs({ plain, layered }) do
        hero.input:setMove(1, 0)
        hero.input:press("jump")
      end
      layered:addMove({ displacement = rig:direction(-1, 0.5, 2), duration = 0.21 })
      rig:wait(0.4)
      Expect.vector(rig:feet(layered) - rig:feet(plain), vector(-1, 0.5, 20), MM)
      Expect.vector(rig:velocity(layered) - rig:velocity(plain), STILL)
    end)
  end

  everywhere("replaces a walk and gravity, and ends at rest", function(rig)
    rig:floor()
    local hero = rig:spawn(0, 0, 0)
    hero.input:setMove(0, 1)
    hero:addMove({ displacement = rig:direction(1, 0.05, 0), duration = 0.5, mix = "replace" })
    rig:wait(0.5)
    Expect.vector(rig:feet(hero), vector(1, 0.05, 0), MM)
    Expect.vector(rig:velocity(hero), STILL)
  end)

  everywhere("keeps a fall under replaceHorizontal", function(rig)
    local hero = rig:spawn(0, 0, 0)
    hero.input:setMove(0, 1)
    hero:addMove({ displacement = rig:direction(1, 9, 0), duration = 0.5, mix = "replaceHorizontal" })
    rig:wait(0.5)
    Expect.vector(rig:feet(hero), vector(1, -2.5, 0), MM)
  end)

  for _, rounding in ipairs({ 0, 1e-14, -1e-14 }) do
    everywhere(("crosses a gap on the level when it replaces gravity, %g m off"):format(rounding), function(rig)
      rig:box("near", { -5, 1, -3, 0 })
      rig:box("far", { 3, 9, -3, 0 })
      local hero = rig:spawn(0, 0, 0)
      hero:addMove({ displacement = rig:direction(5, rounding, 0), duration = 0.6, mix = "replace" })
      rig:wait(0.6, function()
        Expect.near("height", rig:feet(hero).y, 0, MM)
      end)
      Expect.vector(rig:feet(hero), vector(5, 0, 0), MM)
      assert.equal("far", hero.support)
    end)
  end

  everywhere("lifts a walker by all of a rise that it adds, however slow, and lets it land once", function(rig)
    rig:floor()
    local hero, landings = rig:spawn(0, 0, 0), 0
    hero:on("landed", function()
      landings = landings + 1
    end)
    hero.input:setMove(0, 1)
    hero:addMove({
      path = { rig:direction(1, 0.1, 0), rig:direction(1, 0.1, 0), rig:direction(2, 0.05, 0) },
      duration = 1,
    })
    rig:wait(1)
    Expect.vector(rig:feet(hero), vector(2, 0.05, -4), MM)
    rig:wait(0.5)
    assert.equal(1, landings)
  end)

  it("leaves one that it has lifted to gravity after a jump in the air", function()
    local hero = onFloor({ tuning = { airJumps = 1, jumpSpeed = 5 } })
    hero:addMove({ velocity = vector(0, 2, 0), duration = 9 })
    wait(hero, 0.5)
    hero.input:press("jump")
    wait(hero, 0.5)
    Expect.near("height", hero.position.y, 2, MM)
    Expect.vector(hero.velocity, vector(0, -3, 0), MM)
  end)

  everywhere("arrives at its point whatever the input, gravity and knockback, with no `mix`", function(rig)
    rig:floor()
    local hero = rig:spawn(0, 0, 0)
    hero.input:setMove(0, 1)
    hero:addVelocity(rig:direction(0, 0, 1.5))
    for _, point in ipairs({ vector(2, 0, 0), vector(0, 2, 1), vector(3, 2, 1) }) do
      hero:addMove({ to = rig:point(point.x, point.y, point.z), duration = 0.3 })
      rig:wait(0.3)
      Expect.vector(rig:feet(hero), point, MM)
    end
  end)

  everywhere("arrives at a point on top of a ledge", function(rig)
    rig:floor()
    rig:box("ledge", { 1, 5, 0, 1 })
    local hero = rig:spawn(0, 0, 0)
    hero:addMove({ to = rig:point(2, 1, 0), duration = 0.6 })
    rig:wait(0.6)
    Expect.vector(rig:feet(hero), vector(2, 1, 0), MM)
  end)

  it("arrives at the point of its plane that is nearest to one beside it", function()
    local hero = onFloor({ tuning = { plane = { normal = vector(0, 0, 1), point = STILL } } })
    hero:addMove({ to = vector(2, 0, 3), duration = 0.5 })
    wait(hero, 0.5)
    Expect.vector(hero.position, vector(2, 0, 0), MM)
  end)

  it("bonks once on a ceiling that it goes on pressing into", function()
    local hero, bonks = Character.among({ Bodies.floor(), Bodies.block("roof", { -9, 2, -9 }, { 9, 3, 9 }) }), 0
    hero:on("bonked", function()
      bonks = bonks + 1
    end)
    for i, mix in ipairs({ "add", "replace" }) do
      hero:addMove({ velocity = vector(0, 1, 0), duration = 1, mix = mix })
      wait(hero, 2)
      assert.equal(i, bonks)
    end
  end)

  it("turns the body against the move input, which steers it again afterwards", function()
    local hero = onFloor({ tuning = { facing = "move" } })
    hero.input:setMove(1, 0)
    hero:addMove({ displacement = vector(0, 0, -2), space = "body", turn = 60, duration = 0.5, mix = "replace" })
    wait(hero, 0.5)
    assert.near(60, hero.facing, 1e-9)
    Expect.vector(hero.position, vector(0, 0, -2), MM)
    wait(hero, 0.5)
    assert.near(-90, hero.facing, 1e-9)
  end)

  everywhere("goes round the bends of a path on time", function(rig)
    rig:floor()
    local hero, corner, last = rig:spawn(0, 0, 0), vector(1, 1, 0), vector(1, 0, 2)
    local path = { rig:direction(1, 1, 0), rig:direction(1, 0, 2) }
    for _, origin in ipairs({ Space.ZERO, last }) do
      hero:addMove({ path = path, duration = 0.4, mix = "replace" })
      rig:wait(0.2)
      Expect.vector(rig:feet(hero) - origin, corner, MM)
      rig:wait(0.2)
      Expect.vector(rig:feet(hero) - origin, last, MM)
      rig:wait(0.1)
      table.insert(path, 1, STILL)
    end
  end)

  for _, mix in ipairs(MIXES) do
    everywhere(("stops at a wall and in a corner, and leaves nothing behind, under %s"):format(mix), function(rig)
      rig:box("east", { 1, 2, -50, 50, -50, 50 })
      rig:box("south", { -50, 50, -50, 50, 2, 3 })
      local hero = rig:spawn(0, 0, 0, { airModel = "momentum" })
      hero:addMove({ velocity = rig:direction(60, 0, 20), duration = 0.3, mix = mix })
      rig:wait(0.5)
      Expect.vector(rig:feet(hero), { x = 0.7, z = 1.7 }, 0.011)
      Expect.vector(rig:velocity(hero), { x = 0, z = 0 })
    end)
  end

  everywhere("gives a flyer nothing from the ceiling and the wall that it meets together", function(rig)
    rig:box("east", { 0.5, 2, -50, 50 })
    rig:box("roof", { -9, 9, 2, 3 })
    local hero = rig:spawn(0, 0, 0, { airModel = "momentum", gravity = 0 })
    hero:addVelocity(rig:direction(0, 1, 0))
    hero:addMove({ velocity = rig:direction(1, 0, 0), duration = 0.5 })
    rig:wait(0.6)
    Expect.vector(rig:velocity(hero), STILL)
  end)

  everywhere("lets a walker keep to a wall against it, and leave one that it presses into", function(rig)
    rig:floor()
    rig:box("east", { 1, 2, 0, 3 })
    local hero = rig:spawn(0.7, 0, 0, { groundModel = "friction" })
    hero.input:setMove(1, 0)
    local away = hero:addMove({ velocity = rig:direction(-3, 0, 0), duration = 9 })
    rig:wait(1)
    rig:wait(0.2, function()
      Expect.near("x", rig:feet(hero).x, 0.7, 0.011)
    end)
    hero:removeMove(away)
    hero:addMove({ velocity = rig:direction(3, 0, 0), duration = 9 })
    hero.input:setMove(-1, 0)
    rig:wait(1)
    Expect.near("speed", rig:velocity(hero).x, -1, 0.01)
  end)

  Character.atEachRate(describe, "on a slope", function(rate)
    local function onSlope(degrees)
      local slope = Bodies.box("slope", vector(60, 0.01, 60), STILL, { rotation = Space.rotation("z", degrees) })
      local hero = Character.among({ slope }, { tickRate = rate, position = vector(0, 0.4, 0) })
      wait(hero, 0.3)
      return hero
    end

    it("keeps its footing up and down", function()
      for _, mix in ipairs(MIXES) do
        local hero = onSlope(30)
        for _, way in ipairs({ vector(2, 0, 0), vector(-2, 0, 0), vector(2, 2 * Space.tan(30), 0) }) do
          local x = hero.position.x
          hero:addMove({ displacement = way, duration = 0.5, mix = mix })
          for _ = 1, rate / 2 do
            hero.sim:tick()
            assert.is_true(hero.grounded)
          end
          Expect.near("x", hero.position.x - x, way.x, MM)
        end
      end
    end)

    it("slides down a steep one as it would without the move", function()
      local plain, layered = onSlope(60), onSlope(60)
      layered:addMove({ displacement = vector(0, 0, 1), duration = 0.5 })
      wait(plain, 0.7)
      wait(layered, 0.7)
      Expect.vector(Space.copy(layered.position) - Space.copy(plain.position), vector(0, 0, 1), 0.005)
    end)
  end)

  everywhere("is relative to a platform, but goes `to` a point of the world", function(rig)
    rig:mover("deck", { -20, 20, -1, 0 }, Space.vector(6, 0, 0))
    local rider, goer = rig:spawn(0, 0, -2), rig:spawn(0, 0, 2)
    rig:wait(0.1)
    local from = rig:feet(rider)
    rider:addMove({ displacement = rig:direction(1, 0, 0), duration = 0.5, mix = "replace" })
    goer:addMove({ to = rig:point(0, 0, 3), duration = 0.5, mix = "replace" })
    rig:wait(0.5)
    Expect.vector(rig:feet(rider) - from, vector(4, 0, 0), MM)
    Expect.vector(rig:feet(goer), vector(0, 0, 3), MM)
  end)

  it("makes up for a wall on the way to a point without a leap", function()
    local hero = Character.among({ Bodies.floor(), Bodies.block("gate", { 1, 0, -9 }, { 2, 3, 9 }) })
    hero:addMove({ to = vector(6, 0, 0), duration = 1, mix = "replace" })
    wait(hero, 0.95)
    hero.sim.world:remove("gate")
    wait(hero, 0.5)
    Expect.near("x", hero.position.x, 0.7 + 2 * 6 * 0.05, 0.011)
  end)

  it("goes on top of a belt and of knockback", function()
    local function run(move)
      local hero = Character.among({ Bodies.floor(99, { surface = { conveyor = vector(1, 0, 0) } }) })
      hero:addVelocity(vector(0, 0, 1.5))
      if move then
        hero:addMove(move)
      end
      wait(hero, 1)
      return Space.copy(hero.position)
    end
    for _, mix in ipairs(MIXES) do
      Expect.vector(run({ displacement = vector(-3, 0, 2), duration = 0.4, mix = mix }) - run(), vector(-3, 0, 2), MM)
    end
  end)

  it("shows in the velocity while it runs, as far as walls let it", function()
    local hero = Character.among({ Bodies.floor(), Bodies.block("wall", { 1, 0, -9 }, { 2, 3, 9 }) })
    hero:addMove({ velocity = vector(3, 0, 4), duration = 1 })
    wait(hero, 0.1)
    assert.near(5, hero.stats.speed, 1e-6)
    wait(hero, 0.5)
    Expect.vector(hero.velocity, vector(0, 0, 4))
  end)

  it("gives way to a newer one that replaces, while those that add go on top", function()
    local hero = onFloor()
    local ended = endings(hero)
    hero:addMove({ velocity = vector(1, 0, 0), duration = 1, mix = "replace", turn = 100 })
    hero:addMove({ velocity = vector(0, 0, 1), duration = 1 })
    hero:addMove({ velocity = vector(-4, 0, 0), duration = 0.5, mix = "replaceHorizontal" })
    hero:addMove({ velocity = vector(0, 0, 2), duration = 1 })
    wait(hero, 1)
    Expect.vector(hero.position, vector(-1.5, 0, 3))
    assert.near(50, hero.facing, 1e-9)
    assert.same({ "3 finished", "1 finished", "2 finished", "4 finished" }, ended)
  end)

  for _, facing in ipairs({ "view", "manual" }) do
    everywhere(("goes along the facing and turns the body, under %q"):format(facing), function(rig)
      rig:floor()
      local hero = rig:spawn(0, 0, 0, { facing = facing })
      hero:setFacing(-90)
      hero:addMove({ displacement = vector(0, 0, -2), duration = 0.33, space = "body", turn = 90 })
      rig:wait(0.4)
      Expect.vector(rig:feet(hero), vector(2, 0, 0), MM)
      assert.near(0, hero.facing, 1e-9)
      hero:addMove({ velocity = vector(0, 0, -math.pi / 0.43), duration = 0.43, space = "body", turn = 180 })
      rig:wait(0.5)
      Expect.vector(rig:feet(hero), vector(0, 0, 0), MM)
      assert.near(180, hero.facing, 1e-9)
      assert.near(facing == "view" and 180 or 0, hero.yaw, 1e-9)
    end)
  end

  describe("over a mode", function()
    local function inMode(update)
      local hero = onFloor({ position = vector(0, 5, 0) })
      hero.sim:addMode({ name = "own", update = update })
      hero:setMode("own")
      return hero
    end

    local OWN_MOVES = {
      ["makes no move"] = { 0, function() end },
      ["only shifts"] = {
        1,
        function(character, dt)
          Motion.shift(character, 0, 0, dt)
        end,
      },
      ["moves in two halves"] = {
        1,
        function(character, dt)
          Motion.move(character, dt / 2, 0, 1, 0)
          Motion.move(character, dt / 2, 0, 1, 0)
        end,
      },
      ["moves twice"] = {
        2,
        function(character, dt)
          Motion.move(character, dt, 0, 1, 0)
          Motion.move(character, dt, 0, 1, 0)
        end,
      },
    }
    for what, own in pairs(OWN_MOVES) do
      it("that " .. what, function()
        for _, mix in ipairs({ "add", "replace" }) do
          local hero = inMode(own[2])
          hero:addMove({ displacement = vector(2, 1, 0), duration = 1, mix = mix })
          wait(hero, 1)
          Expect.vector(hero.position, vector(2, 6, mix == "add" and own[1] or 0))
        end
      end)
    end

    it("that adds root motion of its own on every tick", function()
      local hero = inMode(function(character, dt)
        character:move(vector(dt, 0, 0), { mix = "replace" })
      end)
      hero.state.motion.z = 5
      wait(hero, 1)
      Expect.vector(hero.position, vector(1, 5, 0))
      Expect.vector(hero.velocity, STILL)
    end)

    it("that flies, solid or not", function()
      for _, noclip in ipairs({ false, true }) do
        local hero = onFloor({ position = vector(0, 1, 0), tuning = { fly = { noclip = noclip } } })
        hero:setMode("flying")
        hero.input:setMove(0, 1)
        hero:addMove({ displacement = vector(2, -3, 0), duration = 0.5, mix = "replace" })
        wait(hero, 0.5)
        Expect.vector(hero.position, vector(2, noclip and -2 or 0, 0), MM)
      end
    end)

    it("that would kick off a wall, and cannot while its velocity is replaced", function()
      for _, mix in ipairs(MIXES) do
        local wall, kicks = Bodies.block("wall", { 0.35, 0, -9 }, { 2, 9, 9 }), 0
        local hero = Character.among({ wall }, { position = vector(0, 5, 0), tuning = { wallKick = {} } })
        hero:on("jumped", function()
          kicks = kicks + 1
        end)
        hero:addMove({ velocity = vector(0, 0, 1), duration = 1, mix = mix })
        hero.input:press("jump")
        wait(hero, 0.2)
        assert.equal(mix == "add" and 1 or 0, kicks)
      end
    end)

    it("that mantles, and so gets over in a wind", function()
      for _, wind in ipairs({ vector(2, 0, 0), vector(2, -1, -3) }) do
        local ledge = Bodies.block("ledge", { -9, 0, -5 }, { 9, 1, -0.5 })
        local hero = Character.among({ Bodies.floor(), ledge }, { tuning = { mantle = {} } })
        hero.input:press("traverse")
        hero:addMove({ velocity = wind, duration = 0.5 })
        wait(hero, 1)
        Expect.vector(hero.position, { x = 1, y = 1 }, MM)
      end
    end)

    it("that dashes", function()
      local hero = onFloor({ tuning = { dash = { speed = 10, duration = 0.2 } } })
      hero.input:press("dash")
      hero:addMove({ displacement = vector(1, 0, 0), duration = 0.3 })
      wait(hero, 1)
      Expect.vector(hero.position, vector(1, 0, -2), MM)
    end)
  end)

  describe("ends", function()
    local function withThree()
      local hero = onFloor()
      for _, mix in ipairs(MIXES) do
        hero:addMove({ velocity = vector(1, 0, 0), duration = 1, mix = mix })
      end
      wait(hero, 0.1)
      return hero, endings(hero)
    end

    it("when it is removed, once", function()
      local hero = onFloor()
      local ended, id = endings(hero), hero:addMove({ velocity = vector(2, 0, 0), duration = 1 })
      wait(hero, 0.5)
      assert.is_true(hero:hasMove(id))
      assert.is_true(hero:removeMove(id))
      assert.is_false(hero:hasMove(id) or hero:hasMove(nil) or hero:removeMove(id))
      Expect.vector(hero.velocity, STILL)
      wait(hero, 1)
      Expect.vector(hero.position, vector(1, 0, 0))
      assert.same({ id .. " removed" }, ended)
    end)

    it("with a teleport, as root motion does", function()
      local hero, ended = withThree()
      hero:move(vector(1, 0, 0))
      hero:teleport(vector(0, 0, 5))
      Expect.vector(hero.velocity, STILL)
      wait(hero, 0.1)
      Expect.vector(hero.position, vector(0, 0, 5))
      assert.same({ "1 interrupted", "2 interrupted", "3 interrupted" }, ended)
    end)

    it("with a strong push if it replaces, so that the push is not lost", function()
      local hero, ended = withThree()
      hero:addVelocity(vector(0, 0, 1.9))
      hero.sim:tick()
      assert.same({}, ended)
      hero:addVelocity(vector(0, 6, 0))
      wait(hero, 0.3)
      assert.near(0.9, hero.position.y, MM)
      assert.same({ "2 interrupted", "3 interrupted" }, ended)
    end)

    it("in time for a listener to start the next without a gap", function()
      local hero, step = onFloor(), { displacement = vector(1, 0, 0), duration = 0.25, mix = "replace" }
      hero:on("moveEnded", function()
        hero:addMove(step)
      end)
      hero:addMove(step)
      wait(hero, 1)
      Expect.vector(hero.position, vector(4, 0, 0))
    end)
  end)
end)

describe("root motion", function()
  everywhere("moves that far in the next tick, through collisions, and its calls add up", function(rig)
    rig:floor()
    rig:box("wall", { 7, 7.05, 0, 3 })
    local hero = rig:spawn(0, 0, 0, { groundModel = "friction" })
    for i, mix in ipairs(MIXES) do
      for _ = 1, 100 do
        hero:move(rig:direction(0.015, 0, 0), { mix = mix })
      end
      hero:move(vector(0.5, 0, 0), { mix = mix, space = "body" })
      Expect.vector(rig:feet(hero), vector(2 * i - 2, 0, 0), MM)
      rig:tick()
      Expect.vector(rig:feet(hero), vector(2 * i, 0, 0), MM)
      Expect.vector(rig:velocity(hero), STILL)
    end
    hero:move(rig:direction(30, 0, 0))
    rig:wait(0.2)
    Expect.vector(rig:feet(hero), vector(6.7, 0, 0), 0.011)
  end)

  it("takes each call from where the last has turned the body", function()
    local hero = onFloor({ tuning = { facing = "manual" } })
    for _ = 1, 3 do
      hero:move(vector(0, 0, -1), { space = "body", turn = 90 })
    end
    hero.sim:tick()
    Expect.vector(hero.position, vector(-1, 0, 0))
    assert.near(270, hero.facing, 1e-9)
  end)

  it("shows in the stats of its tick, as a walk does", function()
    local hero = onFloor()
    local function figures()
      hero.sim:tick()
      local stats = hero.stats
      return ("%.3f %.3f %.3f %.3f"):format(stats.speed, stats.forwardSpeed, stats.forwardAcceleration, stats.distance)
    end
    for _, wanted in ipairs({ "3.000 3.000 180.000 0.050", "3.000 3.000 0.000 0.100" }) do
      hero:move(vector(0, 0, -0.05), { mix = "replace" })
      assert.equal(wanted, figures())
    end
    hero.input:setMove(1, 0)
    assert.matches("a layered move replaces", (hero:explain()))
    hero.input:setMove(0, 0)
    assert.equal("0.000 0.000 -180.000 0.100", figures())
    assert.equal("0.000 0.000 0.000 0.100", figures())
    assert.is_nil(hero.state.moves)
  end)

  everywhere("lifts a standing character by the sum of its rises", function(rig)
    rig:floor()
    local hero = rig:spawn(0, 0, 0)
    for _ = 1, 20 do
      hero:move(rig:direction(0, 0.05, 0))
      rig:tick()
    end
    Expect.vector(rig:feet(hero), vector(0, 1, 0), MM)
  end)

  it("stays on the ground through a clip's jitter, and raises no event", function()
    local hero = onFloor()
    local ended = endings(hero)
    for tick = 1, 60 do
      hero:move(vector(0.02, tick % 2 == 0 and MM or -MM, 0))
      hero.sim:tick()
      assert.is_true(hero.grounded)
    end
    assert.same({}, ended)
  end)
end)

describe("moves and time", function()
  local function play(hero, tick)
    if tick == 3 then
      hero:addMove({ path = { vector(1, 1, 0), vector(2, 0, 1) }, duration = 0.5, mix = "replace", turn = 40 })
    elseif tick == 9 then
      hero:addMove({ to = vector(0, 0, -4), duration = 0.7 })
      hero:addMove({ velocity = vector(0, 0, -1), duration = 9, space = "body" })
    elseif tick == 54 then
      hero:teleport(STILL)
      hero:addMove({ velocity = vector(0, 1, 0), duration = 1 })
    elseif tick == 50 then
      hero:removeMove(3)
    elseif tick % 4 == 0 then
      hero:move(vector(0.05, 0, 0), { space = "body", turn = 3 })
    end
  end

  it("come out the same after a rollback to any tick", function()
    local sim, hero = Recordings.flat()
    local snapshots = {}
    Recordings.run(sim, 60, function(tick)
      play(hero, tick)
      snapshots[tick] = sim:snapshot()
    end)
    local hash = sim:hash()
    for from = 1, 59 do
      sim:restore(snapshots[from])
      sim:tick()
      Recordings.run(sim, 60 - from, function(tick)
        play(hero, from + tick)
      end)
      assert.equal(hash, sim:hash())
    end
  end)

  it("are recorded", function()
    local sim, hero = Recordings.flat()
    local recorder = cc.Recording.record(sim)
    Recordings.run(sim, 60, function(tick)
      play(hero, tick)
    end)
    Recordings.replayExactly(recorder:stop(), sim)
  end)

  it("are predicted, and are not used up by that", function()
    local sim, hero = Recordings.flat()
    for _, tick in ipairs({ 3, 9, 12 }) do
      play(hero, tick)
    end
    local path = hero:predict(1).path
    for tick = 1, 60 do
      sim:tick()
      Expect.vector(hero.position, path[tick + 1], 0)
    end
  end)

  it("refuse a snapshot whose moves are damaged", function()
    local sim, hero = Recordings.flat()
    play(hero, 3)
    play(hero, 9)
    local snapshot = sim:snapshot()
    local DAMAGE = {
      function(moves)
        moves.played = 5
      end,
      function(moves)
        moves.list[1] = nil
      end,
      function(moves)
        moves.list[1].path[2] = nil
      end,
      function(moves)
        moves.list[1].duration = 0
      end,
      function(moves)
        moves.list[1].mix = "mend"
      end,
      function(moves)
        moves.list[2].pace = nil
      end,
      function(moves)
        moves.list[3].velocity.x = "fast"
      end,
    }
    for _, damage in ipairs(DAMAGE) do
      local data = Save.open(snapshot)
      damage(data.characters.hero.state.moves)
      Character.refuses(function()
        sim:restore(Save.seal(data))
      end, "state.moves")
    end
  end)
end)

describe("a bad move", function()
  local WAY = vector(1, 0, 0)
  local BAD = {
    { "move: expected a table", 5 },
    { "move.duration: expected a finite number, got nil", { displacement = WAY } },
    { "move.duration: expected a number above 0", { displacement = WAY, duration = 0 } },
    { "move.duration", { displacement = WAY, duration = math.huge } },
    { "got none", { duration = 1 } },
    { "got displacement and to", { duration = 1, displacement = WAY, to = WAY } },
    { "move.path[2].y: expected a finite number, got nan", { duration = 1, path = { WAY, vector(0, 0 / 0, 0) } } },
    { "move.path[2]: expected a vector", { duration = 1, path = { WAY, [3] = WAY } } },
    { "move.path: expected a list of 1 to 10000 points", { duration = 1, path = {} } },
    { 'did you mean "replace"', { duration = 1, to = WAY, mix = "replase" } },
    { 'did you mean "velocity"', { duration = 1, velocty = WAY } },
    { "move.space", { duration = 1, to = WAY, space = "body" } },
    { "move.turn", { duration = 1, to = WAY, turn = "left" } },
    { "move.velocity: it would go", { duration = 1, velocity = vector(1e5, 0, 0) } },
    { "move.to: it would go", { duration = 1e-9, to = vector(300, 0, 0) } },
  }
  for _, case in ipairs(BAD) do
    it("is refused, and changes nothing: " .. case[1], function()
      local hero = onFloor()
      local hash = hero.sim:hash()
      Character.refusesAtCall(function()
        hero:addMove(case[2])
      end, case[1])
      assert.equal(hash, hero.sim:hash())
    end)
  end

  it("of root motion is refused too", function()
    local hero = onFloor()
    hero:move(vector(200, 0, 0))
    local hash = hero.sim:hash()
    for text, call in pairs({
      ["displacement: expected a vector"] = { "move", 1 },
      ["the resulting displacement.x"] = { "move", vector(200, 0, 0) },
      ['options: unknown key "duration"'] = { "move", WAY, { duration = 1 } },
      ["options.space"] = { "move", WAY, { space = "local" } },
      ["id: expected a finite number"] = { "removeMove", "one" },
    }) do
      Character.refuses(function()
        hero[call[1]](hero, call[2], call[3])
      end, text)
    end
    assert.equal(hash, hero.sim:hash())
  end)

  it("is the 65th, while root motion needs no place", function()
    local hero, move = onFloor(), { displacement = vector(1 / 64, 0, 0), duration = 0.1 }
    hero:move(WAY)
    for _ = 1, 64 do
      hero:addMove(move)
    end
    Character.refuses(function()
      hero:addMove(move)
    end, "at most 64 layers")
    hero:move(WAY, { space = "body" })
    wait(hero, 0.1)
    Expect.vector(hero.position, vector(3, 0, 0))
    assert.equal(65, hero:addMove(move))
  end)
end)
