variable "nodes" { type = number }
variable "volumes" { default = 12 }

locals {
  per_node = var.volumes / var.nodes
  devices  = ["/dev/sdf", "/dev/sdg", "/dev/sdh", "/dev/sdi", "/dev/sdj", "/dev/sdk"]
}

resource "aws_instance" "broker" {
  count             = var.nodes
  ami               = "ami-0a1b2c3d4e5f60718"
  instance_type     = "m5.large"
  availability_zone = "us-west-2a"
  tags              = { Name = "broker-${count.index}" }
}

resource "aws_ebs_volume" "log" {
  count             = var.volumes
  availability_zone = "us-west-2a"
  size              = 250
}

resource "aws_volume_attachment" "log" {
  count       = var.volumes
  device_name = local.devices[count.index % local.per_node]
  instance_id = aws_instance.broker[floor(count.index / local.per_node)].id
  volume_id   = aws_ebs_volume.log[count.index].id
}
