local Scenes = require("spec.fixtures.level_scenes")
local Shell = require("spec.fixtures.shell")

local function walk(arguments)
  return Shell.lua("examples/walk/main.lua", arguments)
end

--- The events of each leg by title, as `{ text, x, y, z }`.
local function parseLegs(run)
  assert.are.equal(0, run.status, run.errors)
  local legs, events = {}, nil
  for line in run.output:gmatch("[^\n]+") do
    local text, x, y, z = line:match("^  (.-) +at %((.-), (.-), (.-)%)$")
    if text then
      table.insert(events, { text = text, x = tonumber(x), y = tonumber(y), z = tonumber(z) })
    else
      events = {}
      legs[line] = events
    end
  end
  return legs
end

local function find(leg, pattern)
  for _, event in ipairs(leg) do
    if event.text:find(pattern) then
      return event
    end
  end
end

describe("the walk example", function()
  describe("on its course", function()
    local legs
    setup(function()
      legs = parseLegs(walk())
    end)

    local function assertArrives(title, x, y, z)
      local leg = legs[title]
      assert.are.same({ text = "arrived", x = x, y = y, z = z }, leg[#leg])
      return leg
    end

    it("takes the kerb and every stair in its stride", function()
      local kerb, stairs = assertArrives("Over the kerb", 5, 0, 0), assertArrives("Up the stairs", 13, 2, 0)
      assert.truthy(find(kerb, "^stood on kerb"))
      for stair = 1, 7 do
        assert.truthy(find(stairs, "^stood on stair" .. stair))
      end
      for _, pattern in ipairs({ "^blocked", "^brushed", "^left the ground" }) do
        assert.is_nil(find(kerb, pattern) or find(stairs, pattern))
      end
    end)

    it("walks the 30 degree ramp both ways", function()
      assert.truthy(find(assertArrives("Down the 30 degree ramp", 22, 0, 0), "^stood on ramp30, 30 degrees"))
      assert.truthy(find(assertArrives("Back up it", 13, 2, 0), "^stood on ramp30, 30 degrees"))
    end)

    it("gets down the 60 degree ramp but not up it", function()
      assertArrives("Down the 60 degree ramp", 13, 0, 7)
      local leg = legs["Back up it, which is too steep"]
      assert.truthy(find(leg, "^blocked by ramp60"))
      assert.are.same({ "stopped", 0 }, { leg[#leg].text, leg[#leg].y })
    end)

    it("bumps its head when it jumps under the ceiling", function()
      assert.is_nil(find(assertArrives("Under the low ceiling", 13, 0, 10), "^bumped"))
      assert.near(2.1 - 1.8, find(legs["A jump"], "^bumped its head on ceiling").y, 0.021)
    end)

    it("is held in the wedge and gets out again", function()
      local leg = legs["Into the wedge"]
      assert.truthy(find(leg, "^blocked by wedge"))
      assert.are.equal("stopped", leg[#leg].text)
      assert.near(13, leg[#leg].x, 0.02)
      assertArrives("Back out", 13, 0, 15)
    end)
  end)

  describe("on a level file", function()
    local folder, remove
    setup(function()
      folder, remove = Shell.folder({
        ["z_up.obj"] = "v -50 -50 3\nv 50 -50 3\nv 50 50 3\nv -50 50 3\nf 1 2 3 4\n",
        ["ledge.obj"] = "v -2 0 -2\nv 2 0 -2\nv 2 0 2\nv -2 0 2\nf 1 2 3 4\n",
        ["attic.obj"] = "v -50 0 -50\nv 50 0 -50\nv 50 0 50\nv -50 0 50\nf 4 3 2 1\n"
          .. "v -50 1 -50\nv 50 1 -50\nv 50 1 50\nv -50 1 50\nf 8 7 6 5\n",
      })
    end)
    teardown(function()
      remove()
    end)

    local function firstLeg(arguments)
      return parseLegs(walk(folder .. "/" .. arguments))["10 m at yaw 0"]
    end

    it("applies --scale and --up", function()
      local start = firstLeg("z_up.obj --up z --scale 2")[1]
      assert.are.same({ "stood on level, 0 degrees", 6 }, { start.text, start.y })
    end)

    it("starts at the marker, names what it stands on, and passes through a sensor", function()
      local mist = Scenes.block("Mist", 3, { 30, 2, 1 }, { z = -4, extras = { sensor = 1 } })
      Shell.write(folder .. "/yard.glb", Scenes.glb({ Scenes.floor(1), mist, Scenes.marker("Spawn", { 2, 1, 0 }) }))
      local leg = firstLeg("yard.glb")
      assert.are.same({ "stood on Floor, 0 degrees", 2, 1 }, { leg[1].text, leg[1].x, leg[1].y })
      assert.are.same({ "arrived", -10 }, { leg[2].text, leg[2].z })
    end)

    it("starts only where there is headroom", function()
      assert.are.equal(1, firstLeg("attic.obj")[1].y)
    end)

    it("starts again after falling out, whichever way the faces are wound", function()
      local legs = parseLegs(walk(folder .. "/ledge.obj"))
      assert.truthy(find(legs["10 m at yaw 0"], "^fell out"))
      assert.truthy(find(legs["10 m at yaw 270"], "^stood on level"))
    end)

    it("says when there is nowhere to stand", function()
      local run = walk(folder .. "/z_up.obj")
      assert.are.equal(1, run.status)
      assert.matches("^run: found no level ground .* %-%-scale or %-%-up", run.errors)
    end)

    it("names a file that it cannot read, without a traceback", function()
      local run = walk(folder .. "/absent.obj")
      assert.are.same({ 1, "" }, { run.status, run.output })
      assert.matches("^run: [^\n]*absent%.obj[^\n]*\n$", run.errors)
    end)
  end)
end)
