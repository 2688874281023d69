local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Testing = require("characterController.testing")

local box, vector = Bodies.box, Character.vector

--- A ledge whose face is 0.3 m ahead of the capsule.
local function ledge(height, depth, motion)
  depth = depth or 2
  return Testing.course()
    :floor(20)
    :add(box("ledge", vector(4, height, depth), vector(0, height / 2, -0.6 - depth / 2), { motion = motion }))
end

Character.atEachRate(describe, "the mantle", function(rate)
  local function start(course)
    local run = course:run({ tickRate = rate, tuning = { mantle = {} } })
    run.hero:after("postMovement", function(hero)
      local hit = run.world:overlapCapsule(hero.state.position, 0.3, hero.height, { ignore = { hero = true } })
      run.deepest = math.max(run.deepest or 0, hit and hit.distance or 0)
    end)
    return run
  end
  local function assertOnLedge(run)
    assert.equal("grounded", run.hero.mode)
    assert.equal("ledge", run.hero.support)
    assert.is_true(run.deepest <= 0.01, run.deepest)
  end
  local function assertRefused(course)
    assert.hasModes(start(course):tap("traverse"):wait(0.3), { "grounded" })
  end

  it("takes 1.2 m in half a second, through both phases", function()
    local run = start(ledge(1.2)):tap("traverse"):wait(0.1)
    assert.equal("rise", run.hero:modeData("mantling").phase)
    assert.equal("over", run:wait(0.36).hero:modeData("mantling").phase)
    assertOnLedge(run:wait(0.04))
    assert.endsAt(run, { y = 1.2 }, 0.001)
    assert.hasModes(run, { "grounded", "mantling", "grounded" })
    assert.is_nil(run.hero.state.modeData.mantling)
  end)

  it("refuses 1.205 m, a low roof, a shelf too narrow, a roof on the way and a slideOnly top", function()
    assertRefused(ledge(1.205))
    assertRefused(ledge(1):add(box("roof", vector(4, 0.2, 2), vector(0, 2.8, -1.6))))
    assertRefused(ledge(1):add(box("back", vector(4, 4, 2), vector(0, 2, -1.8))))
    assertRefused(ledge(1):add(box("roof", vector(4, 0.2, 1), vector(0, 2.1, 0.4))))
    assertRefused(Testing.course():floor(0.6):step(1, 3, { surface = { slideOnly = true } }))
  end)

  it("fits under a low roof when crouched", function()
    local run = start(ledge(1):add(box("roof", vector(4, 0.2, 2), vector(0, 2.3, -1.6))))
    assertOnLedge(run:press("crouch"):tap("traverse"):wait(0.6))
  end)

  it("keeps its size through a window when crouch is released, and stands up after", function()
    local run = start(ledge(1):add(box("roof", vector(4, 0.2, 2), vector(0, 2.3, -1.6))))
    assertOnLedge(run:press("crouch"):tap("traverse"):wait(0.1):release("crouch"):wait(0.5))
    assert.emits(run, "crouchChanged", 1)
    assert.equal(1.8, run:move(0, 1):wait(1.5).hero.height)
  end)

  it("takes a larger tuning only once it is over", function()
    local run = start(ledge(1)):tap("traverse"):wait(0.1)
    run.hero:setTuning({ height = 2.2 })
    assert.equal(1.8, run:wait(0.3).hero.height)
    assert.equal(2.2, run:wait(0.2).hero.height)
  end)

  it("starts against the wall, at a slant, and onto a fence", function()
    assertOnLedge(start(ledge(1)):move(0, 1):wait(0.5):tap("traverse"):wait(0.6))
    assertOnLedge(start(ledge(1)):look(40, 0):tap("traverse"):wait(0.6))
    assertOnLedge(start(ledge(1, 0.1)):tap("traverse"):wait(0.6))
  end)

  it("goes round a coping, from any distance, but not round a balcony", function()
    local function mantle(overhang, gap, height, mesh)
      local coping = Bodies.block("ledge", { -2, height - 0.1, -3 }, { 2, height, -0.3 - gap + overhang })
      local course =
        Testing.course():floor(20):add(Bodies.block("wall", { -2, 0, -3 }, { 2, height - 0.1, -0.3 - gap }))
      local run = start(course:add(mesh and Bodies.toMesh(coping) or coping))
      run.hero:setTuning({ mantle = { maxHeight = 2.5 } })
      return run:tap("traverse"):wait(0.6)
    end
    for _, overhang in ipairs({ 0.01, 0.05, 0.18, 0.3 }) do
      for _, gap in ipairs({ 0, 0.04, 0.4 }) do
        assertOnLedge(mantle(overhang, gap, 1.9))
        assertOnLedge(mantle(overhang, gap, 2.4, true))
      end
    end
    assert.hasModes(mantle(0.4, 0, 2.4), { "grounded" })
  end)

  it("takes a mesh, and refuses one that is too high", function()
    local function mesh(height)
      local vertices, indices = ledge(height):build():getTriangles("ledge")
      return Testing.course():floor(20):add({ id = "ledge", shape = "mesh", vertices = vertices, indices = indices })
    end
    assertOnLedge(start(mesh(1.2)):tap("traverse"):wait(0.6))
    assertRefused(mesh(1.205))
    assertRefused(mesh(5))
  end)

  it("takes a top that slopes", function()
    for _, angle in ipairs({ 30, -30 }) do
      local run = start(Testing.course():floor(0.6):step(1, 0.01):ramp(1, angle, { id = "ledge" }))
      assertOnLedge(run:tap("traverse"):wait(0.6))
    end
  end)

  it("reaches a higher ledge from a jump, with a press that comes early", function()
    local run = start(ledge(2)):tap("jump"):wait(0.1):tap("traverse"):wait(0.7)
    assert.hasModes(run, { "grounded", "airborne", "mantling", "grounded" })
    assertOnLedge(run)
  end)

  it("is scaled by speedMultiplier, down to a tenth", function()
    for multiplier, seconds in pairs({ [2.5] = 0.2, [0.25] = 2, [0] = 5 }) do
      local mud = box("mud", vector(9, 9, 9), vector(0, 0, 0))
      mud.sensor, mud.volume = true, { speedMultiplier = multiplier }
      local run = start(ledge(1):add(mud)):tap("traverse"):tick(math.floor(seconds * rate + 0.5) - 1)
      assert.equal("mantling", run.hero.mode)
      assertOnLedge(run:tick(1))
    end
  end)

  it("follows a ledge that moves", function()
    local run = start(ledge(1, 2, "kinematic")):tap("traverse"):tick(1)
    run.world:setVelocity("ledge", vector(5, 1, 2), vector(0, 0, 0))
    assertOnLedge(run:wait(0.6))
    local at = run.world:getTransform("ledge")
    assert.endsAt(run, { x = at.x, y = at.y + 0.5, z = at.z + 0.68 })
  end)

  it("follows a ledge that turns", function()
    local run = start(ledge(1, 2, "kinematic")):tap("traverse"):tick(1)
    run.world:setVelocity("ledge", vector(0, 0, 0), vector(0, 90, 0))
    assertOnLedge(run:wait(1))
    assert.endsAt(run, { x = 0.68, z = -1.6 })
    assert.near(90, run.hero.yaw, 0.1)
  end)

  for name, upset in pairs({
    ["the ledge is removed"] = function(run)
      run.world:remove("ledge")
    end,
    ["the ledge is teleported"] = function(run)
      run.world:setTransform("ledge", vector(6, 0.5, -1.6))
    end,
    ["the way is blocked"] = function(run)
      run.world:add(box("lid", vector(4, 0.2, 4), vector(0, 2.5, 0)))
    end,
    ["it is switched off"] = function(run)
      run.hero:setTuning({ mantle = false })
    end,
    ["it is thrown"] = function(run)
      run.hero:addVelocity(vector(0, 1, 2))
    end,
  }) do
    it("drops the character when " .. name, function()
      local run = start(ledge(1)):tap("traverse"):wait(0.1)
      upset(run)
      assert.hasModes(run:wait(1.5), { "grounded", "mantling", "airborne", "grounded" })
      assert.endsAt(run, { x = 0, y = 0 })
      assert.is_true(run.deepest <= 0.01, run.deepest)
    end)
  end

  it("leaves at once when forced with no ledge", function()
    local run = start(Testing.course():floor(5))
    run.hero:setMode("mantling")
    assert.equal("grounded", run:tick(1).hero.mode)
  end)
end)
