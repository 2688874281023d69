--- The movement sheet: what a tuning can do, measured by simulation.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Obstacles = require("characterController.internal.sheet.obstacles")
local Report = require("characterController.internal.sheet.report")
local Rig = require("characterController.internal.sheet.rig")
local spellNumber = require("characterController.internal.base.files").spellNumber

local Sheet = {}

---@class SheetArc
---@field name string
---@field points { x: number, y: number }[] Distance from the take-off, and height.

--- Metres, seconds and degrees. What has no end within 30 s is `math.huge`.
---@class MovementSheet
---@field tickRate number
---@field walk Gait
---@field run Gait
---@field crouch Gait
---@field jump { tapped: JumpFigures, held: JumpFigures, airJumps: JumpFigures }
---@field gap { walk: number, run: number, coyote: number, abilities: number }
---@field ledge { step: number, jump: number, crouchJump: number?, mantle: number?, abilities: number }
---@field tunnel { standing: number, crouching: number }
---@field slope { walk: number }
---@field oneWay { jump: number, airJumps: number }
---@field drop { walk: number, crouch: number }
---@field ramp { run: number, jump: number }
---@field turnTime number? For a half turn of a body that faces its move.
---@field attempts table<string, { approach: number, cues: Cue[] }> How each was passed, by "gap.run" and so on.
---@field arcs SheetArc[]

---@class Gait
---@field speed number
---@field timeToSpeed number Until 95% of it.
---@field stopDistance number

--- How a gait reaches its top speed.
---@class RunUp
---@field action? string What is held for it.
---@field ticks integer
---@field distance number

-- Metres a second squared under which a speed has settled, and metres a second under which a character has stopped.
local SETTLED, STOPPED = 1e-3, 1e-3
local NEARLY = 0.95
-- Degrees within which a turn is over.
local TURNED = 1e-3

---@param hero Character
---@return number speed From the distance that the tick really covered.
local function tick(hero)
  local position = hero.state.position
  local before = position.z
  hero.sim:tick()
  return (before - position.z) * hero.sim.tickRate
end

---@return number[] speeds
local function speedUp(rig, hero)
  local speeds = { [0] = 0 }
  hero.input:setMove(0, 1)
  repeat
    speeds[#speeds + 1] = tick(hero)
  until math.abs(speeds[#speeds] - speeds[#speeds - 1]) * rig.tickRate < SETTLED or #speeds >= rig.patience
  return speeds
end

---@return number distance
local function stop(rig, hero)
  local from = hero.state.position.z
  hero.input:setMove(0, 0)
  for _ = 1, rig.patience do
    if math.abs(tick(hero)) < STOPPED then
      return from - hero.state.position.z
    end
  end
  return math.huge
end

--- Speeds up and stops on level ground.
---@param rig Rig
---@param action? "run"|"crouch"
---@return Gait
---@return RunUp
local function measureGait(rig, action)
  local runUp = { action = action }
  local gait = rig:trial({ rig:floor() }, function(hero)
    if action then
      hero.input:press(action)
    end
    local speeds, ticks = speedUp(rig, hero), 0
    local speed = math.max(speeds[#speeds], 0)
    while speeds[ticks] < NEARLY * speed do
      ticks = ticks + 1
    end
    runUp.ticks, runUp.distance = #speeds, math.max(-hero.state.position.z, 0)
    return { speed = speed, timeToSpeed = ticks / rig.tickRate, stopDistance = stop(rig, hero) }
  end)
  return gait, runUp
end

---@class JumpFigures
---@field height number
---@field airTime number

--- A jump on level ground. Air jumps are made at each peak.
---@param rig Rig
---@param runUp RunUp
---@param kind "tapped"|"held"|"airJumps"
---@return JumpFigures
---@return Flight
---@return integer rise The ticks until its highest point.
local function measureJump(rig, runUp, kind)
  local plan = { runUp = runUp, jump = kind == "tapped" and kind or "held" }
  plan.airJumpBelow = kind == "airJumps" and math.huge or nil
  local flight = rig:attempt({ rig:floor() }, plan, function(state)
    return state.grounded or nil
  end)
  local path, peak = flight.path, 1
  for index, point in ipairs(path) do
    peak = point.y > path[peak].y and index or peak
  end
  local figures = { height = path[peak].y - path[1].y, airTime = #path > 2 and (#path - 1) / rig.tickRate or 0 }
  if not flight.verdict then
    figures.airTime = math.huge
    figures.height = peak > #path - rig.tickRate and math.huge or figures.height
  end
  return figures, flight, peak - 1
end

---@param sheet MovementSheet
---@param group string
---@param key string
---@param passed Passed
local function enter(sheet, group, key, passed)
  sheet[group][key] = passed.size
  sheet.attempts[group .. "." .. key] = passed.flight and { approach = passed.approach, cues = passed.flight.cues }
end

---@param sheet MovementSheet
---@param name string
---@param flight? Flight
local function addArc(sheet, name, flight)
  if flight and flight.verdict and #flight.path > 2 then
    table.insert(sheet.arcs, { name = name, points = flight.path })
  end
end

--- Enters the jumps, and returns each kind's flights at a walk and at a run.
local function measureJumps(sheet, rig, walk, run)
  local flights = {}
  for _, kind in ipairs({ "tapped", "held", "airJumps" }) do
    flights[kind] = {}
    for index, runUp in ipairs({ walk, run }) do
      local figures, flight, rise = measureJump(rig, runUp, kind)
      sheet.jump[kind], flights[kind][index] = figures, { runUp = runUp, flight = flight, rise = rise }
    end
  end
  addArc(sheet, "walking", sheet.walk.speed ~= sheet.run.speed and flights.held[1].flight or nil)
  addArc(sheet, "running", flights.held[2].flight)
  addArc(
    sheet,
    "running, tapped",
    sheet.jump.tapped.height < sheet.jump.held.height and flights.tapped[2].flight or nil
  )
  addArc(sheet, "running, air jumps", rig.settings.airJumps > 0 and flights.airJumps[2].flight or nil)
  return flights
end

local function measureGaps(sheet, rig, walk, run, flights)
  enter(sheet, "gap", "walk", Obstacles.gap(rig, { { runUp = walk, jump = "held" } }))
  enter(sheet, "gap", "run", Obstacles.gap(rig, { { runUp = run, jump = "held" } }))
  local late = Obstacles.gap(rig, Obstacles.plansOffEdge(rig, run))
  enter(sheet, "gap", "coyote", late)
  local widest = Obstacles.gap(rig, Obstacles.plansAcrossGap(rig.settings, run, flights.airJumps[2].rise))
  widest = widest.size < late.size and late or widest
  enter(sheet, "gap", "abilities", widest)
  addArc(sheet, ("over the widest gap, of %s m"):format(spellNumber(widest.size, "%.2f")), widest.flight)
end

local function measureLedges(sheet, rig, walk, flights)
  local function byJump(kind, uses)
    local endless = sheet.jump[kind].height == math.huge
    return endless and { size = math.huge } or Obstacles.ledge(rig, Obstacles.plansOntoLedge(flights[kind], uses))
  end
  enter(sheet, "ledge", "step", Obstacles.ledge(rig, { { plan = { runUp = walk }, lead = 0 } }))
  enter(sheet, "ledge", "jump", byJump("held", {}))
  local uses = { airJumpBelow = math.huge, mantle = rig.settings.mantle ~= nil }
  local highest = byJump("airJumps", uses)
  if rig.settings.airCrouch == "feet" then
    enter(sheet, "ledge", "crouchJump", byJump("held", { tuckBelow = math.huge }))
    uses.tuckBelow = math.huge
    local tucked = byJump("airJumps", uses)
    highest = tucked.size > highest.size and tucked or highest
  end
  enter(sheet, "ledge", "abilities", highest)
  if rig.settings.mantle then
    enter(sheet, "ledge", "mantle", Obstacles.ledge(rig, { { plan = { runUp = walk, mantle = true }, lead = 0 } }))
  end
end

---@return { jump: number, airJumps: number }
local function measureOneWay(sheet, rig, walk)
  local function byJump(kind, airJumpBelow)
    local plan = { runUp = walk, jump = "held", airJumpBelow = airJumpBelow }
    return sheet.jump[kind].height == math.huge and math.huge or Obstacles.oneWay(rig, plan)
  end
  return { jump = byJump("held"), airJumps = byJump("airJumps", math.huge) }
end

--- The seconds until the body faces an input that points behind it.
---@param rig Rig
---@return number
local function measureTurn(rig)
  return rig:trial({ rig:floor() }, function(hero)
    hero.input:setMove(0, -1)
    for ticks = 1, rig.patience do
      hero.sim:tick()
      if math.abs(hero.facing) > 180 - TURNED then
        return ticks / rig.tickRate
      end
    end
    return math.huge
  end)
end

---@param tuning table|string A tuning, a preset's name or the path of a tuning script.
---@param options? SheetOptions
---@return MovementSheet
function Sheet.measure(tuning, options)
  local rig = Rig.new(tuning, Check.default(options, {}))
  local sheet = { tickRate = rig.tickRate, jump = {}, gap = {}, ledge = {}, tunnel = {}, slope = {} }
  sheet.attempts, sheet.arcs = {}, {}
  local walk, run, crouch
  sheet.walk, walk = measureGait(rig)
  sheet.run, run = measureGait(rig, "run")
  sheet.crouch, crouch = measureGait(rig, "crouch")
  local flights = measureJumps(sheet, rig, walk, run)
  measureGaps(sheet, rig, walk, run, flights)
  measureLedges(sheet, rig, walk, flights)
  enter(sheet, "tunnel", "standing", Obstacles.tunnel(rig, walk))
  enter(sheet, "tunnel", "crouching", Obstacles.tunnel(rig, crouch))
  enter(sheet, "slope", "walk", Obstacles.slope(rig, walk))
  sheet.oneWay = measureOneWay(sheet, rig, walk)
  sheet.drop = { walk = Obstacles.drop(rig, walk), crouch = Obstacles.drop(rig, crouch) }
  sheet.ramp = { run = Obstacles.ramp(rig, run, false), jump = Obstacles.ramp(rig, run, true) }
  sheet.turnTime = rig.settings.facing == "move" and measureTurn(rig) or nil
  return sheet
end

Sheet.toText = Report.toText
Sheet.toSvg = Report.toSvg

return Sheet
