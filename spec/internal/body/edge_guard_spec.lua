local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Layout = require("spec.fixtures.layout")
local Tables = require("spec.fixtures.tables")

local block, vector = Bodies.block, Character.vector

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

  it("lets a character down a ladder from its top", function()
    local ladder = Bodies.sensor("ladder", { -1, -3, -2.8 }, { 1, 0.1, -1.9 }, { climb = true })
    local scene = onRoof(lay, { climb = {} }, nil, ladder)
    scene:add(block("wall", { -9, -3, -2 }, { 9, -1, 9 }))
    scene.hero.input:setMove(0, 1)
    assert.equal("yard", scene:wait(3).hero.support)
  end)

  it("runs the same after a rollback", function()
    local scene = onRoof(lay, { edgeGuard = "crouching" })
    scene.hero.input:press("crouch")
    scene.hero.input:setMove(0.5, 1)
    scene:wait(0.5):rollsBack(2)
    expectHeld(scene)
  end)
end)
