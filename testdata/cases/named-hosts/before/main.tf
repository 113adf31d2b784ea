variable "hosts" { type = list(string) }

resource "aws_instance" "db" {
  for_each          = toset(var.hosts)
  ami               = "ami-0a1b2c3d4e5f60718"
  instance_type     = "r5.large"
  availability_zone = "us-west-2a"
  tags              = { Name = each.key }
}

resource "aws_ebs_volume" "shard" {
  count             = 8
  availability_zone = "us-west-2a"
  size              = 300
  tags              = { Name = "shard-${count.index}" }
}

# The order of var.hosts is not in the plan, so no rule can name the new host of a volume.
resource "aws_volume_attachment" "shard" {
  count       = 8
  device_name = "/dev/sd${substr("fghijklm", count.index, 1)}"
  instance_id = aws_instance.db[element(var.hosts, count.index)].id
  volume_id   = aws_ebs_volume.shard[count.index].id
}
