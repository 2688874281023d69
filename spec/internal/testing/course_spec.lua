local Testing = require("characterController.testing")
local refuses = require("spec.fixtures.character").refuses

local function cast(world, y, z, dy)
  return world:raycast({ x = 0, y = y, z = z }, { x = 0, y = dy, z = 0 }, 100)
end

describe("a course", function()
  it("lays its pieces end to end", function()
    local course = Testing.course():floor(2):ramp(2, 45, { id = "up" }):stairs(2, { rise = 0.2, tread = 1, id = "top" })
    course:gap(1):step(-1.4, 1):wall({ height = 3, thickness = 1 }):ramp(1, -45):floor(1)
    local world = course:build()
    for index, height in ipairs({ 0, 0, 0.5, 1.5, 2.2, 2.4, false, 1, 4, 0.5, 0, false }) do
      local hit = cast(world, 10, 0.5 - index, -1)
      assert.near(height or -99, hit and hit.point.y or -99, 1e-4, "metre " .. index)
    end
    assert.same(
      { "start", "up", "top" },
      { cast(world, 9, 1, -1).id, cast(world, 9, -3, -1).id, cast(world, 9, -5.5, -1).id }
    )
    assert.near(0, course.y, 1e-9)
    assert.equal(-11, course.z)
  end)

  it("roofs the pieces that follow a ceiling", function()
    local world = Testing.course():step(1, 1):ceiling(2, 1.5):floor(4):build()
    assert.near(2.5, cast(world, 1.1, -2, 1).point.y, 1e-4)
    assert.is_nil(cast(world, 1.1, -3.5, 1))
  end)

  it("passes a surface on, and keeps to its width", function()
    local world = Testing.course({ width = 2 }):floor(1, { id = "ice", surface = { traction = 0 } }):build()
    assert.same({ traction = 0 }, world:getSurface("ice"))
    assert.is_nil(world:raycast({ x = 1.1, y = 1, z = -0.5 }, { x = 0, y = -1, z = 0 }, 5))
  end)

  it("gives each run a world of its own, and the options", function()
    local course = Testing.course()
    local gravity = { x = 0, y = -3, z = 0 }
    local run = course:run({ tickRate = 30, yaw = 90, gravity = gravity, actions = { "fire" } }):press("fire")
    assert.same({ 30, 90, gravity }, { run.sim.tickRate, run.hero.yaw, run.world:getGravity() })
    assert.not_equal(run.world, course:run().world)
  end)

  for message, call in pairs({
    ["floor.length: expected a finite number, got nil"] = { "floor" },
    ["gap.length: expected a number from 0.001"] = { "gap", -1 },
    ["ramp.angle: expected a number from -89 to 89, got 90"] = { "ramp", 1, 90 },
    ["stairs.count: expected a whole number, got 1.5"] = { "stairs", 1.5 },
    ['did you mean "height"?'] = { "wall", { heigth = 1 } },
    ['did you mean "tuning"?'] = { "run", { tunning = {} } },
  }) do
    it("refuses, and stays as it was: " .. message, function()
      local course = Testing.course()
      refuses(function()
        course[call[1]](course, call[2], call[3])
      end, message)
      assert.same(Testing.course(), course)
    end)
  end
end)
