"""Check data against a JSON Schema. Data that is plainly right passes without the slow import of jsonschema."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jsonschema import ValidationError

Schema = dict[str, Any]
_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "null": (type(None),),
}


def violations(data: Any, schema: Schema) -> list[ValidationError]:
    if _plainly_fits(data, schema, schema):
        return []
    import jsonschema

    return list(jsonschema.Draft202012Validator(schema).iter_errors(data))


def _plainly_fits(data: Any, schema: Schema | bool, root: Schema) -> bool:
    if isinstance(schema, bool):
        return schema
    return all(_keeps(data, keyword, schema, root) for keyword in schema)


def _keeps(data: Any, keyword: str, schema: Schema, root: Schema) -> bool:
    """False also for a keyword that is not known here, which leaves the verdict to jsonschema."""
    rule = schema[keyword]
    match keyword:
        case "$schema" | "$defs" | "title" | "description":
            return True
        case "$ref":
            return _plainly_fits(data, root["$defs"][rule.rpartition("/")[2]], root)
        case "type":
            return any(type(data) in _TYPES[name] for name in ([rule] if isinstance(rule, str) else rule))
        case "enum":
            return isinstance(data, str) and data in rule
        case "const":
            return type(data) is type(rule) and data == rule
        case "anyOf":
            return any(_plainly_fits(data, each, root) for each in rule)
        case "minLength":
            return not isinstance(data, str) or len(data) >= rule
        case "minItems":
            return not isinstance(data, list) or len(data) >= rule
        case "items":
            return not isinstance(data, list) or all(_plainly_fits(each, rule, root) for each in data)
        case "required":
            return not isinstance(data, dict) or all(key in data for key in rule)
        case "properties" | "additionalProperties":
            named, others = schema.get("properties", {}), schema.get("additionalProperties", True)
            pairs = data.items() if isinstance(data, dict) else ()
            return all(_plainly_fits(value, named.get(key, others), root) for key, value in pairs)
    return False
