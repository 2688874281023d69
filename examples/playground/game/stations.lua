--- Finds the station that `--station` names.
local Stations = {}

--- The word in lower case, whole and with each letter left out. Two words that share one of these are a slip apart.
---@param word string
---@return table<string, true>
local function shortenings(word)
  local set = {}
  for index = 1, #word + 1 do
    set[(word:sub(1, index - 1) .. word:sub(index + 1)):lower()] = true
  end
  return set
end

---@param stations Station[]
---@param name string One that none of them has.
---@return string
local function advice(stations, name)
  local names, typed = {}, shortenings(name)
  for index, station in ipairs(stations) do
    names[index] = station.name
    for shortening in pairs(shortenings(station.name)) do
      if typed[shortening] then
        return ('did you mean "%s"?'):format(station.name)
      end
    end
  end
  return "expected one of " .. table.concat(names, ", ")
end

--- Turns the list round until the named station is first, which is where the tour begins.
---@param stations Station[]
---@param name string
function Stations.putFirst(stations, name)
  for _ = 1, #stations do
    if stations[1].name == name then
      return
    end
    table.insert(stations, table.remove(stations, 1))
  end
  error(('--station: there is no "%s"; %s'):format(name, advice(stations, name)), 0)
end

return Stations
