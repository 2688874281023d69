local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local scenario = require("spec.fixtures.resolver.scenario").declare

local vector = Space.vector

local SIZE = 6

-- Each is centred on the origin and has its side at x = SIZE.
local SOLIDS = {
  ["box or hull"] = function(scene)
    scene:box(-SIZE, SIZE, -SIZE, SIZE, -SIZE, SIZE)
  end,
  sphere = function(scene)
    scene:round("sphere", Space.ZERO, SIZE)
  end,
  cylinder = function(scene)
    scene:round("cylinder", Space.ZERO, SIZE, 3 * SIZE)
  end,
  capsule = function(scene)
    scene:round("capsule", Space.ZERO, SIZE, 3 * SIZE)
  end,
}

-- A mesh is a surface: it has no inside to be deep in.
local function hasVolume(_, variant)
  return not variant.form:find("mesh")
end

--- Idles while overlapping. None of the way out may turn into velocity.
local function recover(walker)
  walker.overlapping = true
  return walker:walk(0.4, 0, 0, function()
    Expect.atMost("horizontal speed", walker.velocity:horizontalLength(), 0.001)
    Expect.atMost("vy", walker.velocity.y, 0.001)
  end)
end

local function expectFreed(walker)
  local trace = recover(walker)
  Expect.atMost("depth after recovery", walker:depth(), walker.config.skinWidth + 0.0005)
  walker.overlapping = false
  return trace
end

describe("starting inside solids", function()
  for name, build in pairs(SOLIDS) do
    for _, depth in ipairs({ 0.05, 2.5 }) do
      scenario(("leaves a %s by the near side from %g m in"):format(name, depth), function(scene, config)
        config.gravity = 0
        build(scene)
        local walker = scene:place(SIZE + config.radius - depth, -config.height / 2)
        expectFreed(walker)
        local exit = vector(SIZE + config.radius, -config.height / 2, 0)
        Expect.atMost("distance from the nearest way out", (walker.position - exit):length(), 0.02)
      end, (depth > 1 and name == "box or hull") and hasVolume or nil)
    end

    scenario("leaves the very centre of a " .. name, function(scene, config)
      config.gravity = 0
      build(scene)
      expectFreed(scene:place(0, -config.height / 2))
    end, hasVolume)
  end

  for _, side in ipairs({ -1, 1 }) do
    scenario(("leaves a sheet by the side its axis is on (%d)"):format(side), function(scene, config)
      scene:floor()
      scene:sheet({ vector(0, -1, -9), vector(0, -1, 9), vector(0, 20, 0) })
      local walker = scene:place(side * config.radius * 0.1, 0)
      expectFreed(walker)
      Expect.near("x", walker.position.x, side * config.radius, config.skinWidth + 0.001)
      Expect.atRest(walker)
    end)
  end

  for _, share in ipairs({ 0.1, 0.4 }) do
    scenario(("rises out of a floor that it is %g of its height into"):format(share), function(scene, config)
      scene:box(-20, 20, -9, 0)
      local walker = scene:place(0.3, -share * config.height)
      Expect.atMost("highest point", expectFreed(walker).highest, 0.002)
      Expect.atMost("distance from the spot above", (walker.position - vector(0.3, 0, 0)):length(), 0.002)
      Expect.atRest(walker)
    end)
  end

  scenario("rises out of a heightfield", function(scene, config)
    local function gentle(at)
      return 0.1 * at
    end
    scene:heightfield(13, 0.5, gentle, gentle)
    local walker = scene:place(0, -0.3 * config.height)
    expectFreed(walker)
    Expect.near("y", walker.position.y, 0, 0.05)
    Expect.atRest(walker)
  end)

  scenario("leaves two walls and a floor at once", function(scene, config)
    local r = config.radius
    scene:floor()
    scene:box(0, 9, 0, 9)
    scene:box(-9, 9, 0, 9, 0, 9)
    local walker = scene:place(-r / 2, -r / 3, -r / 4)
    expectFreed(walker)
    Expect.atMost("distance from the corner", (walker.position - vector(-r, 0, -r)):length(), 2 * config.skinWidth)
  end)

  scenario("leaves the joint of two blocks that each push it into the other", function(scene, config)
    scene:floor()
    scene:box(0, 9, 0, 9, 0, 9)
    scene:box(0, 9, 0, 9, -9, 0)
    local walker = scene:place(config.radius + 0.2, 0, 0.01)
    expectFreed(walker)
    Expect.near("x", walker.position.x, -config.radius, config.skinWidth + 0.001)
  end, hasVolume)

  scenario("stays calm between walls too close together, and can walk out", function(scene, config)
    local half = config.radius * 0.8
    scene:floor()
    scene:box(-3, 3, 0, 9, half, 9)
    scene:box(-3, 3, 0, 9, -9, -half)
    local walker = scene:place(0, 0, 0.01)
    Expect.atLeast("lowest point", recover(walker).lowest, -0.002)
    Expect.still(recover(walker))
    walker:walk(1.2, 4)
    expectFreed(walker)
    Expect.near("y", walker.position.y, 0, 0.002)
  end)

  for _, share in ipairs({ 0.95, 0.6 }) do
    scenario(
      ("keeps its feet on the floor of a crawlspace %g of its height, and can walk out"):format(share),
      function(scene, config)
        scene:floor()
        scene:box(-3, 3, config.height * share, 12)
        local walker = scene:place(0, 0)
        walker.grounded = true
        Expect.onFloor(recover(walker))
        Expect.still(recover(walker))
        Expect.onFloor(walker:walk(1.2, 4))
        expectFreed(walker)
      end
    )
  end
end)
