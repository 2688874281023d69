local Scenes = require("bench.scenes")
local Shell = require("spec.fixtures.shell")
local Workload = require("bench.workload")

local SUBJECTS = { "bullet", "lua", "c" }

local function bench(arguments)
  return Shell.lua("bench/main.lua", arguments)
end

--- The mean distances by "scene subject".
local function metres(arguments)
  local run, rows = bench(arguments), {}
  assert.are.equal(0, run.status, run.errors)
  for scene, subject, distance in run.output:gmatch("\n(%w+) +(%w+) +[%d.]+ +%d+%% +%S+ +([%d.]+)") do
    rows[scene .. " " .. subject] = tonumber(distance)
  end
  return rows
end

describe("the benchmark #lua54 #native", function()
  it("has every subject walk at 5 m/s on flat ground, run after run", function()
    local rows = metres("--scene flat --runs 2 --ticks 30")
    for _, subject in ipairs(SUBJECTS) do
      assert.near(2.5, rows["flat " .. subject], 0.1)
    end
  end)

  it("gives Lua and C the same walk, which obstacles shorten", function()
    local rows = metres("--scene boxes --runs 1 --ticks 60")
    assert.are.equal(rows["boxes c"], rows["boxes lua"])
    for _, subject in ipairs(SUBJECTS) do
      assert.near(4.2, rows["boxes " .. subject], 0.7)
    end
  end)

  it("walks a level file, and brings back whoever falls out", function()
    local folder, remove = Shell.folder({ ["ledge.obj"] = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nf 4 3 2 1\n" })
    finally(remove)
    local rows = metres(folder .. "/ledge.obj --scale 2 --scene level --runs 1 --ticks 90")
    assert.are.equal(rows["level c"], rows["level lua"])
    for _, subject in ipairs(SUBJECTS) do
      assert.near(7, rows["level " .. subject], 0.6)
    end
  end)

  it("runs one cell alone", function()
    local rows = metres("--scene flat --subject c --runs 1 --ticks 12")
    assert.near(1, rows["flat c"], 0.1)
    rows["flat c"] = nil
    assert.are.same({}, rows)
  end)

  it("walks the crowd at 5 m/s once it has landed, the same on one thread and two", function()
    local run, rows = bench("--part crowd --ticks 20"), {}
    assert.are.equal(0, run.status, run.errors)
    for kind, threads, distance in run.output:gmatch("\n(%l+) +(%d) [^\n]*x +([%d.]+)") do
      rows[kind .. threads] = tonumber(distance)
    end
    assert.are.same({ rows.passing1, rows.blocking1 }, { rows.passing2, rows.blocking2 })
    assert.near(0.9, rows.passing1, 0.3)
    assert.near(rows.passing1, rows.blocking1, 0.1)
  end)

  it("times a heap of a hundred, which parts", function()
    local run = bench("--part heap --runs 1")
    assert.matches("the worst tick +[%d.]+ ms %([%d.]+x%)\nall apart after +[01]%.%d+ s", run.output .. run.errors)
  end)

  it("plays a game with each feature on, and only those that are near change the walk", function()
    local run, rows = bench("--part game --lua lua5.4 --runs 1 --ticks 20"), {}
    assert.are.equal(0, run.status, run.errors)
    for name, distance in run.output:gmatch("\n(%l+) +[%d.]+ +0 +([%d.]+)") do
      rows[name] = tonumber(distance)
    end
    local plain = rows.plain
    assert.near(1.3, plain, 0.3)
    assert.are_not.equal(plain, assert(rows.features))
    rows.features = nil
    assert.are.same({ plain = plain, idle = 0, far = plain, hook = plain, watched = plain, history = plain }, rows)
  end)

  it("times queries, which hit a heightfield as often as the same ground as a mesh", function()
    local run, hits = bench("--part queries --runs 1 --ticks 1"), {}
    assert.are.equal(0, run.status, run.errors)
    for scene, share in run.output:gmatch("\n(%l+) +%a+, [^\n]* (%d+)%%") do
      hits[scene] = hits[scene] or {}
      table.insert(hits[scene], tonumber(share))
    end
    assert.are.equal(3, #hits.terrain)
    assert.is_true(math.min(table.unpack(hits.terrain)) > 25)
    assert.are.same(hits.terrain, hits.heightfield)
  end)

  it("times a step of crates", function()
    local run = bench("--part crates --runs 1 --ticks 1")
    assert.matches("\nawake +[%d.]+ us\nasleep +[%d.]+ us\n", run.output .. run.errors)
  end)

  it("times a rollback", function()
    local run = bench("--part rollback --runs 1 --ticks 2")
    assert.matches("Rollback, 16 characters.*\nrestore and 8 ticks +[%d.]+ ms", run.output .. run.errors)
  end)

  it("times a client's replay, a rewound ray and a server's tick", function()
    local run = bench("--part multiplayer --runs 1 --ticks 2")
    assert.are.equal(0, run.status, run.errors)
    assert.matches(
      "\na rewound ray.*\nload and replay 8 ticks, among 64 .*\nthe server's tick[^\n]* [%d.]+\n",
      run.output
    )
  end)

  it("times instances, streaming, overlaps and the swap of a level", function()
    local run, rows = bench("--part levels --runs 1"), {}
    assert.are.equal(0, run.status, run.errors)
    for name in run.output:gmatch("\n  (%S[^\n]-)  +[%d.]+ [mu]s ") do
      table.insert(rows, name)
    end
    assert.are.same({
      "the Shape and every add",
      "Shape.start from a file",
      "isReady",
      "add",
      "the tick after add",
      "remove",
      "the tick after remove",
      "collecting the Shape",
      "remove after shape:release",
      "Shape.start from Lua lists",
      "10 hits",
      "100 hits",
      "1000 hits",
      "10000 hits",
      "addLevel",
      "the swap after one node moved",
    }, rows)
    local megabytes = run.output:match("1000 instances of 1000 triangles\n.-they keep +(%S+) MB")
    assert.is_true(megabytes == "nan" or tonumber(megabytes) < 1.5, megabytes)
  end)

  it("keeps the middle of the box scene when it grows", function()
    assert.are.same(Scenes.boxes().bodies[2], Scenes.boxes(42).bodies[2 + 42 + 1])
  end)

  it("builds the terrain and the walk to the documented figures", function()
    local scene = Scenes.terrain()
    assert.are.equal(131072, #scene.bodies[1].indices / 3)
    assert.are.same({ 256, -30, 30 }, { #scene.starts, scene.starts[1].x, scene.starts[256].z })
    local walker = Workload.new(scene, 600).walkers[4]
    assert.are.same({ 14, 99 }, { #walker.moves, walker.firstJump })
    assert.near(5 * math.sin(3 * 2.399963 + 2 * 1.7), walker.moves[3].z, 1e-12)
  end)

  for arguments, message in pairs({
    ["--runs 0"] = "expected a whole number of 1 or more, got '0'",
    ["--scene moon"] = "must be one of 'level', 'flat'",
    ["--scene level"] = "the scene 'level' needs a level file",
    ["--scale 2"] = "--scale and --up need a level file",
    ["absent.obj"] = "absent.obj",
  }) do
    it("refuses " .. arguments .. " before it times anything", function()
      local run = bench(arguments)
      assert.are.same({ 1, "" }, { run.status, run.output })
      assert.matches(message, run.errors, 1, true)
    end)
  end
end)
