--- A movement sheet as a table for a terminal.
local Check = require("characterController.internal.base.check")

local function cell(value, unit, endless)
  if value == nil then
    return "-"
  end
  return value == math.huge and (endless or "unlimited")
    or (unit == "deg" and "%.1f %s" or "%.2f %s"):format(value, unit)
end

--- The function that gives a row's cells: the figure under each key, or its `field`.
local function across(...)
  local keys = { ... }
  return function(label, group, unit, field, endless)
    local row = { label }
    for index, key in ipairs(keys) do
      row[index + 1] = cell(field and group[key][field] or group[key], unit, endless)
    end
    return row
  end
end

---@param sheet MovementSheet
---@return string
return function(sheet)
  Check.type("sheet.arcs", Check.type("sheet", sheet, "table").arcs, "table")
  local gaits, jumps = across("walk", "run", "crouch"), across("tapped", "held", "airJumps")
  local rows = {
    { "", "walk", "run", "crouch" },
    gaits("Top speed", sheet, "m/s", "speed"),
    gaits("Time to speed", sheet, "s", "timeToSpeed"),
    gaits("Stopping distance", sheet, "m", "stopDistance"),
    {},
    { "", "tapped", "held", "air jumps" },
    jumps("Jump height", sheet.jump, "m", "height"),
    jumps("Air time", sheet.jump, "s", "airTime"),
    {},
    { "", "walk", "run", "coyote", "abilities" },
    across("walk", "run", "coyote", "abilities")("Widest gap", sheet.gap, "m"),
    {},
    { "", "step", "jump", "mantle", "abilities" },
    across("step", "jump", "mantle", "abilities")("Highest ledge", sheet.ledge, "m"),
    {},
    { "", "standing", "crouching" },
    across("standing", "crouching")("Lowest tunnel", sheet.tunnel, "m", nil, "none"),
    {},
    across("walk")("Steepest slope", sheet.slope, "deg"),
  }
  local lines = {}
  for number, row in ipairs(rows) do
    for index, text in ipairs(row) do
      row[index] = (index == 1 and "%-17s" or " %11s"):format(text)
    end
    lines[number] = table.concat(row)
  end
  return table.concat(lines, "\n") .. "\n"
end
