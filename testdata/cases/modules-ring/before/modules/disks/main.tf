variable "disks" { type = number }
variable "host_ids" { type = list(string) }

resource "aws_ebs_volume" "index" {
  count             = var.disks
  availability_zone = "us-west-2a"
  size              = 400
  tags              = { Name = "index-${count.index}" }
}

resource "aws_volume_attachment" "index" {
  count       = var.disks
  device_name = "/dev/sd${substr("fghijklmno", count.index, 1)}"
  instance_id = var.host_ids[(count.index + 1) % length(var.host_ids)]
  volume_id   = aws_ebs_volume.index[count.index].id
}
