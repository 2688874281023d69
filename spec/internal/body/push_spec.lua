local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Testing = require("characterController.testing")

local box, vector = Bodies.box, Character.vector

local function crate(id, mass, position, side)
  side = side or 1
  return box(id, vector(side, side, side), position, { motion = "dynamic", mass = mass })
end

local function ball(mass, position, radius)
  return Bodies.ball({ id = "crate", radius = radius, position = position, motion = "dynamic", mass = mass })
end

local function platform()
  return box("deck", vector(30, 1, 30), vector(0, 1.5, 0), { motion = "kinematic" })
end

local function meshFloor()
  local heights = {}
  for i = 1, 81 * 81 do
    heights[i] = 2
  end
  return { shape = "heightfield", heights = heights, columns = 81, cellSize = 0.7, position = vector(0, 0, 0) }
end

local function place(run, id)
  return (run.world:getTransform(id or "crate"))
end

local function tilt(run)
  local _, q = run.world:getTransform("crate")
  return math.deg(2 * math.asin(math.sqrt(q.x * q.x + q.z * q.z)))
end

local function eachTick(run, seconds, check)
  for _ = 1, math.floor(seconds * run.sim.tickRate) do
    run:tick(1)
    check()
  end
end

for _, rate in ipairs(Character.RATES) do
  local function start(bodies, options)
    local course = Testing.course():add(Bodies.floor(200))
    for _, body in ipairs(bodies) do
      course:add(body)
    end
    options = options or {}
    options.tickRate, options.position = rate, options.position or vector(30, 0, 0)
    return course:run(options)
  end

  local function slidesSmoothly(run, speed)
    run:move(0, 1):wait(1.5)
    eachTick(run, 2, function()
      assert.movesAt(run, speed, speed * 0.08)
      assert.near(-run.last.speed, run.last.velocity.z, 0.1)
      assert.near(0, tilt(run), 0.5)
    end)
    assert.emits(run, "blocked", 0)
  end

  describe("pushing at " .. rate .. " Hz", function()
    for _, model in ipairs({ "direct", "friction" }) do
      it("slides a 10 kg crate smoothly under the " .. model .. " model", function()
        slidesSmoothly(
          start({ crate("crate", 10, vector(30, 0.5, -1.5)) }, { tuning = { groundModel = model } }),
          4 * 80 / 90
        )
      end)
    end

    it("wakes a sleeping crate", function()
      slidesSmoothly(start({ crate("crate", 10, vector(30, 0.5, -1.5)) }):wait(4), 4 * 80 / 90)
    end)

    it("slides a crate over a mesh's inner edges", function()
      slidesSmoothly(
        start({ meshFloor(), crate("crate", 10, vector(0.2, 2.5, -1.5)) }, { position = vector(0.2, 2, 0) }),
        4 * 80 / 90
      )
    end)

    it("slides a crate along a wall that it leans on too", function()
      local wall = box(nil, vector(1, 4, 100), vector(30.8, 2, 0))
      local run = start({ wall, crate("crate", 10, vector(29.79, 0.5, -1.5)) }):move(0.8, 0.6):wait(1.5)
      eachTick(run, 1, function()
        assert.movesAt(run, 2.4 * 80 / 90, 0.25)
      end)
    end)

    it("pushes across another up", function()
      local roof = box(nil, vector(100, 1, 100), vector(0, 10.5, 0))
      local run = start(
        { roof, crate("crate", 10, vector(0, 9.5, -1.5)), crate("other", 10, vector(0, 9.5, 1.5)) },
        { position = vector(0, 10, 0), gravity = vector(0, 20, 0), tuning = { up = vector(0, -1, 0) } }
      )
      run:move(0, 1):wait(2)
      assert.near(4 * 80 / 90, math.abs(run.last.velocity.z), 0.25)
    end)

    it("leaves a 2,000 kg crate where it is", function()
      local run = start({ crate("crate", 2000, vector(30, 0.5, -1.5)) }):move(0, 1):wait(10)
      assert.near(-1.5, place(run).z, 0.001)
      assert.emits(run, "blocked", 1)
    end)

    it("is capped by pushForce and never slows a body", function()
      local body = crate("crate", 100, vector(30, 0.5, -0.8))
      body.friction = 0
      local run = start({ body }, { tuning = { pushForce = 50 } }):move(0, 1):wait(2)
      assert.near(-1, run.world:getVelocity("crate").z, 0.04)
      run.world:setVelocity("crate", vector(0, 0, -3))
      assert.near(-3, run:wait(1).world:getVelocity("crate").z, 0.01)
    end)

    for _, count in ipairs({ 1, 3 }) do
      it("neither shakes nor sinks " .. count .. " crates against a wall", function()
        local bodies = { box(nil, vector(10, 4, 1), vector(30, 2, -8.5)) }
        for i = 1, count do
          bodies[i + 1] = crate("c" .. i, 10, vector(30, 0.5, -0.3 - 1.2 * i))
        end
        local run = start(bodies):move(0, 1)
        eachTick(run, 4, function()
          assert.is_true(place(run, "c" .. count).z > -7.51, place(run, "c" .. count).z)
        end)
        local rest = place(run, "c1")
        assert.near(-8.5 + count, rest.z, 0.01)
        eachTick(run, 3, function()
          assert.near(rest.z, place(run, "c1").z, 0.001)
          assert.near(rest.y, place(run, "c1").y, 0.001)
        end)
        assert.emits(run, "blocked", 1)
      end)
    end

    it("stops a body again once it has left off pushing it", function()
      local run = start({ crate("crate", 10, vector(30, 0.5, -1.5)) }):move(0, 1):wait(1):move(0, 0):wait(1)
      local stood = run.last.position
      run.world:setVelocity("crate", vector(0, 0, 8))
      assert.endsAt(run:wait(1), stood, 0.02)
    end)

    it("gives two pushers the same result in either order of spawning", function()
      local function pushed(first, second)
        local run, at = start({ crate("crate", 60, vector(50, 1, -2), 2) }), { a = 49.5, b = 50.5 }
        local runs = {}
        for _, id in ipairs({ first, second }) do
          runs[id] = Testing.record(run.sim:spawn({ id = id, position = vector(at[id], 0, 0) })):move(0, 1)
        end
        return place(runs.a:wait(2))
      end
      assert.is_true(pushed("a", "b").z < -4)
      assert.same(pushed("a", "b"), pushed("b", "a"))
    end)

    for name, body in pairs({
      crate = crate,
      ball = function(_, mass, at)
        return ball(mass, at, 0.5)
      end,
    }) do
      it("is not launched by a " .. name .. " that falls, moves or is walked off", function()
        local run = start({ body("crate", 10, vector(30, 3, 0)) }, { position = vector(30, 3.5, 0) }):wait(1.5)
        assert.endsAt(run, { y = 1 }, 0.02)
        run.world:setVelocity("crate", vector(2, 0, 0))
        run:clear():wait(1):move(0, 1):wait(1)
        assert.peaksAt(run, 0, 0.02)
        assert.near(0, place(run).z, 0.05)
      end)

      for _, speed in ipairs({ 5, 40 }) do
        it("stops a light " .. name .. " thrown at " .. speed .. " m/s", function()
          local run = start({ body("crate", 5, vector(30, 1, -1.5)) })
          run.world:setVelocity("crate", vector(0, 0, speed))
          assert.endsAt(run:wait(2), vector(30, 0, 0), 0.02)
          assert.is_true(place(run).z < -0.7)
        end)
      end

      it("bears a light " .. name .. " dropped on it", function()
        local run = start({ body("crate", 10, vector(30.05, 6, 0)) })
        run:wait(3)
        assert.emits(run, "crushed", 0)
        assert.staysGrounded(run)
        assert.endsAt(run, vector(30, 0, 0), 0.05)
      end)
    end

    for _, speed in ipairs({ 6, 30 }) do
      it("is pushed along by a heavy crate at " .. speed .. " m/s", function()
        local run = start({ crate("crate", 2000, vector(30, 1, -2), 2) })
        run.world:setVelocity("crate", vector(0, 0, speed))
        run:wait(1.5)
        assert.is_true(place(run).z > 1)
        -- It has the crate's speed, and so ends a tick up to that tick's move ahead.
        local lead = run.last.position.z - place(run).z - 1.3
        assert.is_true(lead > -0.01 and lead < 0.1 + run.last.speed / rate, lead)
      end)
    end

    for name, tuning in pairs({ ignored = { ignore = { crate = true } }, masked = { mask = 1 } }) do
      it("neither stops nor pushes a body that is " .. name, function()
        local body = crate("crate", 10, vector(30, 0.5, -1.5))
        body.group = 2
        local run = start({ body }, { tuning = tuning }):move(0, 1):wait(1):move(0, 0)
        assert.near(-1.5, place(run).z, 0.001)
        run.world:setVelocity("crate", vector(0, 0, -8))
        assert.endsAt(run:wait(2), vector(30, 0, -4))
        assert.is_true(place(run).z < -6)
      end)
    end

    it("rides a platform beside a crate that rides it too", function()
      local run = start({ platform(), crate("crate", 10, vector(0, 2.5, -0.81)) }, { position = vector(0, 2, 0) }):wait(
        3
      )
      for i = 1, rate * 3 do
        local share = math.min(i / rate, 1)
        run.world:setVelocity("deck", vector(0, share, 2 * share))
        run:tick(1)
      end
      assert.near(place(run, "deck").z - 0.81, place(run).z, 0.005)
      assert.near(place(run, "deck").y + 1, place(run).y, 0.02)
      assert.near(place(run, "deck").z, run.last.position.z, 0.03)
    end)
  end)
end
