local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Layout = require("spec.fixtures.layout")
local Probe = require("characterController.movement.probe")
local Tables = require("spec.fixtures.tables")
local Testing = require("characterController.testing")

local vector = Character.vector

Layout.inEachForm(describe, "a crouch in the air", function(lay)
  local function byFeet(bodies, height, tuning)
    return lay(bodies, { position = vector(0, height, 0), tuning = Tables.with({ airCrouch = "feet" }, tuning) })
  end

  it("moves the head by default", function()
    local scene = lay({}, { position = vector(0, 5, 0), tuning = { gravity = 0 } }):press("crouch"):tick()
    Expect.near("feet", scene:feet().y, 5, 1e-6)
    assert.equal(1, scene.hero.height)
  end)

  it("moves the feet both ways, and the eyes not at all", function()
    local scene = byFeet({}, 5, { gravity = 0 }):tick()
    for _, case in ipairs({ { "press", 5.8, 1 }, { "release", 5, 1.8 } }) do
      scene[case[1]](scene, "crouch")
      for _ = 1, 8 do
        scene.sim:advance(scene.sim.dt * 0.4)
        Expect.near("eyes", scene:seen(scene.hero:eyePosition()).y, 6.65, 1e-6)
      end
      Expect.near("feet", scene:feet().y, case[2], 1e-6)
      assert.equal(case[3], scene.hero.height)
    end
  end)

  it("moves the head on the ground", function()
    local scene = byFeet({ Bodies.floor() }, 0):press("crouch"):wait(0.2):release("crouch"):wait(0.2)
    Expect.near("peak", scene.peak, 0, 1e-4)
  end)

  it("reaches a higher ledge, and stands up there", function()
    local bodies = Testing.course():floor(1):step(1.8, 20).bodies
    local scene = byFeet(bodies, 0):move(0, 1):press("jump"):wait(0.2):press("crouch"):wait(1):release("crouch")
    Expect.near("feet", scene:wait(0.2):feet().y, 1.8, 0.002)
    assert.equal(1.8, scene.hero.height)
  end)

  it("lowers the feet no further than the ground", function()
    local scene = byFeet({}, 0, { gravity = 0 }):press("crouch"):tick()
    scene:add(Bodies.block("shelf", { -1, 0, -1 }, { 1, 0.5, 1 }))
    Expect.near("feet", scene:release("crouch"):tick():feet().y, 0.5, 0.002)
    assert.equal(1.8, scene.hero.height)
  end)

  it("waits where neither end has room", function()
    local scene = byFeet({}, 0, { gravity = 0 }):press("crouch"):tick()
    scene:add(Bodies.block("shelf", { -1, 0, -1 }, { 1, 0.5, 1 }))
    scene:add(Bodies.block("roof", { -1, 2, -1 }, { 1, 3, 1 }))
    assert.is_true(scene:release("crouch"):wait(0.2).hero.crouching)
    Expect.near("feet", scene:feet().y, 0.8, 1e-4)
  end)

  it("gains one crouch at most, however it is worked against a steep slope", function()
    for _, period in ipairs({ 1, 2, 5 }) do
      local scene = byFeet(Testing.course():floor(0.5):ramp(9, 60).bodies, 0):move(0, 1):press("jump")
      for tick = 1, 3 * scene.sim.tickRate do
        scene[math.floor(tick / period) % 2 == 0 and "release" or "press"](scene, "crouch"):tick()
        local overlap = Probe.overlap(scene.hero, scene.hero.position)
        Expect.atMost("overlap", overlap and overlap.distance or 0, 0.01)
        Expect.atMost("height", scene:feet().y, 2.3)
      end
    end
  end)

  it("rolls back, and is predicted", function()
    local scene = byFeet({ Bodies.floor() }, 0):press("jump"):wait(0.1):press("crouch"):wait(0.1):release("crouch")
    local predicted = scene.hero:predict(0.2).position
    Expect.vector(scene:rollsBack(0.2).hero.position, predicted, 0)
  end)
end)
