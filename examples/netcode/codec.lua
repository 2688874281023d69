--- Ways to turn values into bytes and back, the same in Lua 5.4 and LuaJIT. The most significant byte comes first.
local Math = require("characterController.math")

local Codec = {}

--- `write` appends strings to a list. `read` returns the value at an index and the index after it, and raises an error
--- if the bytes run out or make no sense.
---@class netcode.Codec
---@field write fun(parts: string[], value: any)
---@field read fun(bytes: string, at: integer): any, integer

local floor, byte, char = math.floor, string.byte, string.char

--- A number that is rounded to a multiple of `step`, and clamped to what `size` bytes hold from `least` up.
---@param size integer
---@param step? number 1 by default.
---@param least? number 0 by default.
---@return netcode.Codec
function Codec.number(size, step, least)
  step, least = step or 1, least or 0
  local most, firstUnit = floor(Math.pow(256, size)) - 1, floor(Math.pow(256, size - 1))
  return {
    write = function(parts, value)
      local steps, unit = math.max(0, math.min(floor((value - least) / step + 0.5), most)), firstUnit
      for _ = 1, size do
        parts[#parts + 1], unit = char(floor(steps / unit) % 256), unit / 256
      end
    end,
    read = function(bytes, at)
      local steps = 0
      for index = at, at + size - 1 do
        steps = steps * 256 + assert(byte(bytes, index), "too short")
      end
      return least + steps * step, at + size
    end,
  }
end

local COUNT, LENGTH = Codec.number(1), Codec.number(2)

--- A string, after its length.
---@type netcode.Codec
Codec.STRING = {
  write = function(parts, value)
    LENGTH.write(parts, #value)
    parts[#parts + 1] = value
  end,
  read = function(bytes, at)
    local length, first = LENGTH.read(bytes, at)
    assert(first + length - 1 <= #bytes, "too short")
    return bytes:sub(first, first + length - 1), first + length
  end,
}

--- A list, of which only the first `most` items are written.
---@param item netcode.Codec
---@param most integer Under 256.
---@return netcode.Codec
function Codec.list(item, most)
  return {
    write = function(parts, list)
      local count = math.min(#list, most)
      COUNT.write(parts, count)
      for index = 1, count do
        item.write(parts, list[index])
      end
    end,
    read = function(bytes, first)
      local list, count, at = {}, COUNT.read(bytes, first)
      assert(count <= most, "too many items")
      for index = 1, count do
        list[index], at = item.read(bytes, at)
      end
      return list, at
    end,
  }
end

--- A table with these fields, each given as its name and its codec.
---@param fields [string, netcode.Codec][]
---@return netcode.Codec
function Codec.record(fields)
  return {
    write = function(parts, record)
      for _, field in ipairs(fields) do
        field[2].write(parts, record[field[1]])
      end
    end,
    read = function(bytes, at)
      local record = {}
      for index = 1, #fields do
        local field = fields[index]
        record[field[1]], at = field[2].read(bytes, at)
      end
      return record, at
    end,
  }
end

--- 32 bits that tell accidents, not forgeries. Every step is exact in a double, so LuaJIT gets the same.
---@param bytes string
---@param seed? integer
---@return integer
function Codec.checksum(bytes, seed)
  local sum = (seed or 0) + #bytes
  for index = 1, #bytes, 2 do
    local first, second = byte(bytes, index, index + 1)
    sum = (sum * 1000003 + first * 256 + (second or 0)) % 4294967291
  end
  return sum
end

return Codec
