--- The movement sheet: what a tuning can do, measured by simulation.
local Check = require("characterController.internal.base.check")
local Gaits = require("characterController.internal.sheet.gaits")
local Jumps = require("characterController.internal.sheet.jumps")
local Obstacles = require("characterController.internal.sheet.obstacles")
local Plans = require("characterController.internal.sheet.plans")
local Rig = require("characterController.internal.sheet.rig")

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
---@field ledge { step: number, jump: number, mantle: number?, abilities: number }
---@field tunnel { standing: number, crouching: number }
---@field slope { walk: number }
---@field attempts table<string, { approach: number, cues: Cue[] }> How each was passed, by "gap.run" and so on.
---@field arcs SheetArc[]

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
      local figures, flight, rise = Jumps.measure(rig, runUp, kind)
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
  local late = Obstacles.gap(rig, Plans.offEdge(rig, run))
  enter(sheet, "gap", "coyote", late)
  local widest = Obstacles.gap(rig, Plans.acrossGap(rig.settings, run, flights.airJumps[2].rise))
  widest = widest.size < late.size and late or widest
  enter(sheet, "gap", "abilities", widest)
  addArc(sheet, ("over the widest gap, of %.2f m"):format(widest.size), widest.flight)
end

local function measureLedges(sheet, rig, walk, flights)
  local function byJump(kind, settings)
    local endless = sheet.jump[kind].height == math.huge
    return endless and { size = math.huge } or Obstacles.ledge(rig, Plans.ontoLedge(flights[kind], settings))
  end
  enter(sheet, "ledge", "step", Obstacles.ledge(rig, { { plan = { runUp = walk }, lead = 0 } }))
  enter(sheet, "ledge", "jump", byJump("held"))
  enter(sheet, "ledge", "abilities", byJump("airJumps", rig.settings))
  if rig.settings.mantle then
    enter(sheet, "ledge", "mantle", Obstacles.ledge(rig, { { plan = { runUp = walk, mantle = true }, lead = 0 } }))
  end
end

---@param tuning table|string A tuning, a preset's name or the path of a tuning script.
---@param options? SheetOptions
---@return MovementSheet
function Sheet.measure(tuning, options)
  local rig = Rig.new(tuning, Check.default(options, {}))
  local sheet = { tickRate = rig.tickRate, jump = {}, gap = {}, ledge = {}, tunnel = {}, slope = {} }
  sheet.attempts, sheet.arcs = {}, {}
  local walk, run, crouch
  sheet.walk, walk = Gaits.measure(rig)
  sheet.run, run = Gaits.measure(rig, "run")
  sheet.crouch, crouch = Gaits.measure(rig, "crouch")
  local flights = measureJumps(sheet, rig, walk, run)
  measureGaps(sheet, rig, walk, run, flights)
  measureLedges(sheet, rig, walk, flights)
  enter(sheet, "tunnel", "standing", Obstacles.tunnel(rig, walk))
  enter(sheet, "tunnel", "crouching", Obstacles.tunnel(rig, crouch))
  enter(sheet, "slope", "walk", Obstacles.slope(rig, walk))
  return sheet
end

Sheet.toText = require("characterController.internal.sheet.text")
Sheet.toSvg = require("characterController.internal.sheet.svg")

return Sheet
