local Bodies = require("spec.fixtures.bodies")
local Expect = require("spec.fixtures.expect")
local Layout = require("spec.fixtures.layout")
local Locomotion = require("characterController.movement.locomotion")
local Tables = require("spec.fixtures.tables")

local block = Bodies.block

--- A scene on a roof that ends 2 m ahead, 3 m over the floor.
local function onRoof(lay, tuning, fields, other)
  local bodies =
    { block("roof", { -9, -1, -2 }, { 9, 0, 9 }, fields), block("yard", { -50, -4, -50 }, { 50, -3, 50 }), other }
  return lay(bodies, { tuning = Tables.with({ edgeGuard = "always" }, tuning) })
end

local function expectHeld(scene, edge)
  assert.equal("roof", scene.hero.support)
  Expect.near("z", scene:feet().z, edge or -2, 0.02)
end

Layout.inEachForm(describe, "edgeGuard", function(lay)
  it('is off by default, and under "crouching" holds only a crouch', function()
    for guard, support in pairs({ never = "yard", crouching = "roof" }) do
      local scene = onRoof(lay, { edgeGuard = guard })
      scene.hero.input:press("crouch")
      scene.hero.input:setMove(0, 1)
      assert.equal(support, scene:wait(2.5).hero.support)
      scene.hero.input:release("crouch")
      assert.equal("yard", scene:wait(1.5).hero.support)
    end
  end)

  it("holds against knockback, a belt, a dash and a layer, and leaves no velocity", function()
    for _, act in ipairs({
      function(scene)
        scene.hero:addVelocity(scene:vector(0, 0, -30))
      end,
      function(scene)
        scene.sim.world:remove("roof")
        scene:add(block("roof", { -9, -1, -2 }, { 9, 0, 9 }, { surface = { conveyor = scene:vector(0, 0, -5) } }))
      end,
      function(scene)
        scene.hero.input:press("dash")
      end,
      function(scene)
        scene.hero:addMove({ displacement = scene:vector(0, 0, -5), duration = 0.4, mix = "replace" })
      end,
      function(scene)
        scene.hero:addMove({ displacement = scene:vector(0, 0, -5), duration = 0.4 })
      end,
    }) do
      local scene = onRoof(lay, { dash = {}, groundModel = "friction" })
      act(scene)
      expectHeld(scene:wait(1))
      Expect.near("its own speed", scene.hero.state.motion.z, 0, 1e-3)
    end
  end)

  it("lets a jump, a launch and a moving wall take it off", function()
    local jumper, launched = onRoof(lay), onRoof(lay)
    jumper.hero.input:setMove(0, 1)
    expectHeld(jumper:wait(1))
    jumper.hero.input:press("jump")
    launched.hero:launch(launched:vector(0, 4, -8))
    local pushed = onRoof(lay, nil, nil, block("ram", { -2, 0, 1 }, { 2, 2, 2 }, { motion = "kinematic" }))
    pushed.world:setVelocity("ram", pushed:vector(0, 0, -4))
    for _, scene in ipairs({ jumper, launched, pushed }) do
      assert.equal("yard", scene:wait(2).hero.support)
    end
  end)

  it("holds on a platform that moves", function()
    local scene = onRoof(lay, nil, { motion = "kinematic" })
    scene.world:setVelocity("roof", scene:vector(1, 2, 6))
    scene.hero.input:setMove(0.2, 1)
    expectHeld(scene:wait(2), 10)
  end)

  it("holds on a platform that spins, under input that wanders", function()
    local scene = onRoof(lay, { inheritRotation = "none" }, { motion = "kinematic" })
    scene.world:setVelocity("roof", scene:vector(0, 0, 0), scene:vector(0, 120, 0))
    for turn = 1, 8 do
      scene:press("run"):move(math.sin(turn), math.cos(turn)):wait(1.5)
      assert.equal("roof", scene.hero.support)
    end
    assert.same({}, scene.events.landed)
  end)

  it("holds on a one-way platform, and takes a step down onto one", function()
    local step = block("step", { -9, -0.3, -3 }, { 9, -0.2, -2 }, { oneWay = true })
    local scene = onRoof(lay, nil, { oneWay = true }, step):move(0.3, 1):wait(1.5)
    assert.equal("step", scene.hero.support)
    Expect.near("z", scene:feet().z, -3, 0.02)
    scene.hero:dropThrough()
    assert.equal("yard", scene:wait(1).hero.support)
  end)

  it("lets a character down a ladder from its top", function()
    local ladder = Bodies.sensor("ladder", { -1, -3, -2.8 }, { 1, 0.1, -1.9 }, { climb = true })
    local scene = onRoof(lay, { climb = {} }, nil, ladder)
    scene:add(block("wall", { -9, -3, -2 }, { 9, -1, 9 }))
    scene.hero.input:setMove(0, 1)
    assert.equal("yard", scene:wait(3).hero.support)
  end)

  it("does not hold a swimmer or a flyer that skims the ground", function()
    local pool = Bodies.sensor("pool", { -50, -3, -50 }, { 50, 9, 50 }, { swim = true })
    local swimmer = onRoof(lay, { swim = { floatSpeed = 0 } }, nil, pool)
    local flyer = onRoof(lay, { fly = {} })
    flyer.hero:setMode("flying")
    for _, scene in ipairs({ swimmer, flyer }) do
      Expect.atMost("z", scene:move(0, 1):wait(2):feet().z, -3)
    end
  end)

  it("does not hold a game's own mode that ends a flight, whatever options its move has", function()
    local scene = onRoof(lay)
    scene:wait(0.1).hero.sim:addMode({ name = "skimming", endsFlight = true, update = Locomotion.walk })
    scene.hero:setMode("skimming")
    Expect.atMost("z", scene:move(0, 1):wait(1):feet().z, -3)
  end)

  it("runs the same after a rollback", function()
    local scene = onRoof(lay, { edgeGuard = "crouching" })
    scene.hero.input:press("crouch")
    scene.hero.input:setMove(0.5, 1)
    scene:wait(0.5):rollsBack(2)
    expectHeld(scene)
  end)
end)
