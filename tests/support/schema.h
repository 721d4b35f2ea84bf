// For tests that must hold for every field of a message, those added later included.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace hindsight {

// From a message down to one of the values in it.
using FieldChain = std::vector<const google::protobuf::FieldDescriptor*>;

// A path to every field that is not itself a message.
std::vector<FieldChain> PathsToValues(const google::protobuf::Descriptor& type);

// Sets the value at `path` to one made from `number`, adding an element to each list on the way.
void SetValueAt(const FieldChain& path, int number, google::protobuf::Message& message);

// Adds the full name of each field that is set, at any depth.
void ListSetFields(const google::protobuf::Message& message, std::set<std::string>& names);

}  // namespace hindsight
