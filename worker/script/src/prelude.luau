-- Builds what a script can see. Whatever is not listed in `library` is out of its reach.
local natives = ...
local null, nextField, copyObject, exact = natives.null, natives.next, natives.copy, natives.exact

local function isObject(value)
    return typeof(value) == "Object"
end

local function nextOf(subject, key)
    return (if isObject(subject) then nextField else next)(subject, key)
end

local function copy(value)
    if isObject(value) then
        local twin, reached = copyObject(value)
        for _, key in reached do
            twin[key] = copy(value[key])
        end
        return twin
    elseif type(value) == "table" then
        local twin = natives.twinOf(value)
        for key, member in next, value do
            twin[key] = copy(member)
        end
        return twin
    end
    return value
end

-- The time limit cannot interrupt a single pass of a search, which may take the product of both lengths.
for _, name in { "find", "match", "gmatch", "gsub", "split" } do
    local search = string[name]
    string[name] = function(text, pattern, ...)
        if type(pattern) == "string" and #pattern > 64 and type(text) == "string" and #text * #pattern > 2 ^ 28 then
            error("the pattern is too long for a text of this length")
        end
        return search(text, pattern, ...)
    end
end

-- Nor can it interrupt a sort that calls no function.
local sort, clone, date = table.sort, table.clone, os.date
local function isLess(a, b)
    return a < b
end
function table.sort(list, comesFirst)
    sort(list, comesFirst or isLess)
end
function table.clone(value)
    return if isObject(value) then copy(value) else clone(value)
end

-- A seed would outlive its message.
math.randomseed = nil
os.clock = nil
function os.date(format, time)
    return date("!" .. string.gsub(format or "%c", "^!", ""), time)
end

local kinds = { Object = "table", Exact = "number" }
local library = {
    null = null,
    copy = copy,
    object = natives.object,
    exact = exact,
    __exact = exact,
    compare = natives.compare,
    next = nextOf,
    print = function() end,
}
function library.pairs(subject)
    if isObject(subject) then
        return nextField, subject, nil
    end
    return pairs(subject)
end
function library.type(value)
    return if value == null then "null" else kinds[typeof(value)] or type(value)
end
function library.tonumber(value, base)
    if typeof(value) == "Exact" then
        return value
    end
    local number = tonumber(value, base)
    if number and type(value) == "string" and (#value > 15 or math.abs(number) >= 2 ^ 53) then
        return natives.unrounded(value, number, base)
    end
    return number
end
for name in string.gmatch([[assert error getmetatable ipairs pcall rawequal rawget rawlen rawset select setmetatable
    tostring typeof unpack xpcall bit32 math os string table utf8]], "%w+") do
    library[name] = _G[name]
end

local findAttribute
local attributes = newproxy(true)
local attributesBehaviour = getmetatable(attributes)
attributesBehaviour.__metatable = false
function attributesBehaviour.__index(_, name)
    return findAttribute(name)
end
function attributesBehaviour.__newindex()
    error("attributes are read-only")
end
function attributesBehaviour.__iter()
    error("attributes can be read only by name")
end

local nullBehaviour = { __metatable = false }
function nullBehaviour.__tostring()
    return "null"
end
function nullBehaviour.__index(_, key)
    error(`attempt to index null with '{key}'`)
end
nullBehaviour.__newindex = nullBehaviour.__index

return library, nullBehaviour, function(main, record, find)
    findAttribute = find
    return main(record, attributes)
end
