variable "nodes" { type = number }

module "node" {
  source = "./modules/node"
  count  = var.nodes
  name   = "search-${count.index + 1}"
}

module "disks" {
  source   = "./modules/disks"
  disks    = 10
  host_ids = module.node[*].id
}
